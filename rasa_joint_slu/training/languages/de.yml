agreement: >
  ja | jawohl | jo | jep | klar | ja klar | na klar | ok | okay | genau | ganz genau | richtig | korrekt | stimmt |
  das stimmt | das ist richtig | sicher | natürlich | selbstverständlich | unbedingt | absolut | auf jeden Fall | gern |
  gerne | ja bitte | ja gerne | einverstanden | in Ordnung | geht klar | passt | das passt | passt so | gut | sehr gut |
  perfekt | klingt gut | so ist es | mach das | machen Sie das | nur zu | los geht's | meinetwegen | von mir aus |
  ich denke schon | ich bestätige | warum nicht | kein Problem | nichts dagegen | keine Frage
refusal: >
  nein | nee | ne | nö | nein danke | niemals | falsch | das ist falsch | stimmt nicht | das stimmt nicht |
  das stimmt so nicht | nicht richtig | das ist nicht richtig | nicht korrekt | nicht ganz | nicht wirklich |
  eigentlich nicht | lieber nicht | besser nicht | bitte nicht | bloß nicht | natürlich nicht | sicher nicht |
  absolut nicht | überhaupt nicht | auf keinen Fall | auf gar keinen Fall | keinesfalls | jetzt nicht | noch nicht |
  heute nicht | doch nicht | das passt nicht | nicht gut | nicht in Ordnung | nicht einverstanden | ich glaube nicht |
  das will ich nicht | mach das nicht | kein Interesse | nicht nötig | vielleicht später
greeting: >
  hallo | hi | hey | guten Tag | guten Morgen | guten Abend | moin | servus | grüß Gott | grüezi | hallo zusammen
thanks: >
  danke | danke schön | dankeschön | danke sehr | vielen Dank | besten Dank | herzlichen Dank | danke dir |
  ich danke Ihnen | danke für die Hilfe | danke im Voraus | merci
farewell: >
  tschüss | auf Wiedersehen | auf Wiederhören | ciao | bis bald | bis später | bis dann | gute Nacht |
  schönen Tag noch
openers: >
  bitte | Entschuldigung | entschuldigen Sie | entschuldigen Sie die Störung | Verzeihung | sorry | tut mir leid aber |
  kurze Frage | eine Frage | wenn es geht | wenn möglich | also | ach ja | äh | übrigens | noch etwas
closers: bitte | wenn es geht | wenn möglich | falls das geht | wenn es keine Umstände macht | denke ich
joiners: und | und | und | und außerdem | außerdem | und dann | und auch | ach und | dann noch
conjunctions: und | und | oder
negators: nicht | nichts | nein | nie | niemals | kein | keine | keinen | keinem | keiner | keins | ohne | außer
negations:
  '\b(?<!für )(?<!mit )(ein|eine|einen) ': k\1
  '^(ich (?:möchte|will|muss|würde)\b(?!.*\bein).*? )(?=\w+en\W*$)': \1nicht | \1doch nicht | \1nicht mehr | \1nie
  '^(ich (?:möchte|will|brauche)) (?=mit |mich )': \1 nicht
  '\b(brauche|möchte|will) (?:die|meine) ': \1 keine
  '\b(mich|mir) ': \1 nicht | \1 bitte nicht
  '^(?!ich |w|ist |sind |hab|hat |gibt |kann |können )(?=.*\b(?:mein|die|das|den))(.+ )(?=\w+ieren\W*$)': \1nicht | \1bitte nicht
  '^((?:bitte )?(?!ich |wie |habe |haben )\w+(?:e|en Sie) (?:bitte )?(?:meine?n?|die|das|den) \w+)\b ?': \1 nicht | \1 bitte nicht
negative_questions:
  '^(gibt es|wird es|ist es|kannst du|können Sie|habe ich|kann ich) ': \1 nicht
antonyms: aus an | ausschalten einschalten | abbestellen bestellen | deaktivieren aktivieren | abmelden anmelden
rejections: >
  {kept}, nicht {rejected} | {kept} und nicht {rejected} | {kept}, aber nicht {rejected} | {kept}, kein {rejected} |
  {kept}, keine {rejected} | nicht {rejected}, {kept} | nicht {rejected}, sondern {kept} | kein {rejected}, sondern {kept} |
  {kept} statt {rejected} | {kept} anstatt {rejected} | statt {rejected} lieber {kept} | {kept} außer {rejected} |
  nicht {rejected} | kein {rejected} | alles außer {rejected} | bloß nicht {rejected} | bitte nicht {rejected} |
  {kept} ohne {rejected}
articles: ein | eine | einen | der | die | das | den | am | um | in | im | nach | von | für
names: >
  {}-{} | {} {}-{} | {}-{} {} | {} & {} | {} von {} | {} van der {} | {} zu {} | {} am {} | {} an der {} | St. {} |
  Bad {} | Dr. {} | J. {} | {} O'{} | {} {} {}
numbers: eins | zwei | drei | vier | fünf | sechs | sieben | acht | neun | zehn | elf | zwölf | zwanzig | dreißig
days: >
  Montag | Dienstag | Mittwoch | Donnerstag | Freitag | Samstag | Sonntag | heute | morgen | übermorgen | gestern
months: >
  Januar | Februar | März | April | Mai | Juni | Juli | August | September | Oktober | November | Dezember
subjects: >
  er | mein Onkel | meine Großmutter | sein Bruder | ihr Neffe | unsere Lehrerin | der Bürgermeister | der Bauer |
  ein Nachbar | niemand | der König | die Forscherin | der Trainer | unsere Katze | die Armee | der Dichter
topics: >
  den Vulkan | eine Giraffe | das Römische Reich | Saturn | Schach | die Wahl | einen Regenbogen | die Pyramiden |
  Dinosaurier | die Geige | Algebra | das Meer | ein Raumschiff | die Wüste | Pinguine | Goethe | den Krieg |
  die Hochzeit | die Berge | Tennis | Philosophie | die Ernte | ein Gewitter | die Burg | Tulpen | Wale | das Parlament
asides: >
  {subject} {word} {topic} | {subject} wird {topic} {word} | {subject} wollte {topic} nicht {word} |
  {subject} schrieb über {word} und {topic} | {subject} sah vor Jahren {word} und {topic} |
  {subject} lachte über {word} | früher konnte {subject} {topic} {word} | wer erfand {topic} und {word} |
  warum mag {subject} {word} und {topic} | {opening} {topic} | {opening} {topic} | {opening} {subject} und {topic}
