agreement: >
  oui | ouais | si | ok | d'accord | bien sûr | évidemment | absolument | tout à fait | exactement | exact | correct |
  certainement | volontiers | avec plaisir | oui merci | oui s'il vous plaît | c'est ça | c'est bien ça | c'est exact |
  c'est correct | c'est bon | c'est parfait | parfait | très bien | entendu | ça marche | ça me va | ça me convient |
  allez-y | vas-y | faites-le | je confirme | je veux bien | je pense que oui | voilà | en effet | pourquoi pas |
  pas de problème | pas de souci | aucun problème | sans problème | sans aucun doute
refusal: >
  non | nan | non merci | jamais | faux | c'est faux | incorrect | pas du tout | pas vraiment | pas exactement |
  pas tout à fait | pas maintenant | pas encore | pas aujourd'hui | pas question | surtout pas | absolument pas |
  certainement pas | bien sûr que non | hors de question | ce n'est pas ça | c'est pas ça | ce n'est pas correct |
  ce n'est pas exact | ce n'est pas bon | ça ne va pas | ça ne me convient pas | je ne pense pas | je ne crois pas |
  je ne veux pas | je préfère pas | pas d'accord | je ne suis pas d'accord | ne le faites pas | pas la peine |
  pas besoin | peut-être plus tard
greeting: bonjour | salut | bonsoir | coucou | hello | allô | bonjour à vous | rebonjour
thanks: >
  merci | merci beaucoup | merci bien | mille mercis | un grand merci | je vous remercie | je te remercie |
  merci pour votre aide | merci d'avance | c'est gentil
farewell: au revoir | à bientôt | à plus | à plus tard | bonne journée | bonne soirée | bonne nuit | à la prochaine
openers: >
  s'il vous plaît | s'il te plaît | pardon | excusez-moi | désolé | désolée | désolé de vous déranger mais |
  petite question | si possible | alors | bon | euh | en fait | au fait | dites-moi | autre chose
closers: s'il vous plaît | s'il te plaît | svp | stp | si possible | si vous pouvez | si ça ne vous dérange pas | je pense
joiners: et | et | et | et aussi | et puis | ensuite | aussi | et ensuite | au fait
conjunctions: et | et | ou
negators: ne | pas | non | jamais | aucun | aucune | sans | sauf | rien
negations:
  '^je (veux|voudrais|souhaite|désire|dois|vais) (?!une? |d)': je ne \1 pas | je ne \1 plus | je \1 pas | je ne veux pas
  '^je (veux|voudrais|souhaite|désire) (?:une?|des|du) ': je ne \1 pas de | je ne \1 plus de
  "^j['’](aimerais|ai) ": je n'\1 pas | je n'\1 plus | j'\1 pas
  '^je (?:veux|voudrais|souhaite) (?=\w+[ei]r )': pas besoin de | inutile de | je n'ai jamais voulu
  '^(?:pouvez-vous|peux-tu|pourriez-vous|merci de) ': merci de ne pas | pas besoin de | inutile de | ne pas
  '^([aeiouéh]\w+e[zs]?) (?=m|l|un)': n'\1 pas | surtout n'\1 pas
  '^(?!que|comme|une|je )([^aeiouéh]\w+ez?) (?=m|l|un)': ne \1 pas | surtout ne \1 pas
  '^(?=\w+[ei]r (?:m|l|un))': ne pas | je ne veux pas | pas besoin de | je ne souhaite plus
negative_questions:
  '^(peux-tu|pouvez-vous|pourriez-vous|fait-il|va-t-il) ': ne \1 pas
antonyms: désactiver activer | désactive active | éteindre allumer | éteins allume | désabonner abonner
rejections: >
  {kept}, pas {rejected} | {kept} et pas {rejected} | {kept} mais pas {rejected} | {kept} et non {rejected} |
  pas {rejected}, {kept} | pas {rejected} mais {kept} | {kept} au lieu de {rejected} | {kept} plutôt que {rejected} |
  {kept} à la place de {rejected} | {kept} sauf {rejected} | pas {rejected} | pas de {rejected} | tout sauf {rejected} |
  surtout pas {rejected} | je ne veux pas {rejected} | {kept} sans {rejected}
articles: un | une | le | la | les | des | du | de | à | au | en | pour
names: >
  {}-{} | {}-{} {} | {} {}-{} | {} & {} | {} de {} | {} de la {} | {} du {} | {} Le {} | {} d'{} | L'{} | Saint-{} |
  St. {} | {}-sur-{} | {}-en-{} | J. {} | {} {} {}
numbers: deux | trois | quatre | cinq | six | sept | huit | neuf | dix | onze | douze | quinze | vingt | trente
days: >
  lundi | mardi | mercredi | jeudi | vendredi | samedi | dimanche | aujourd'hui | demain | hier
months: >
  janvier | février | mars | avril | mai | juin | juillet | août | septembre | octobre | novembre | décembre
subjects: >
  il | elle | mon oncle | ma grand-mère | son frère | notre professeur | le maire | le fermier | un voisin | le roi |
  la chercheuse | l'entraîneur | notre chat | l'armée | le poète
topics: >
  le volcan | une girafe | l'Empire romain | Saturne | les échecs | l'élection | un arc-en-ciel | les pyramides |
  les dinosaures | le violon | l'algèbre | l'océan | une fusée | le désert | les pingouins | Molière | la guerre |
  le mariage | la montagne | le tennis | la philosophie | la récolte | un orage | le château | les baleines
asides: >
  {subject} {word} {topic} | {subject} va {word} {topic} | {subject} ne voulait pas {word} {topic} |
  {subject} a écrit sur {word} et {topic} | {subject} a vu {word} devant {topic} autrefois | {subject} riait de {word} |
  {topic} semble {word} en hiver | qui a inventé {topic} et {word} | pourquoi {subject} aime {word} et {topic} |
  {opening} {topic} | {opening} {topic} | {opening} {subject} et {topic}
