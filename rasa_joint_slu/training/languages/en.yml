agreement: >
  yes | yeah | yep | yup | yea | y | sure | ok | okay | alright | all right | correct | right | exactly |
  indeed | absolutely | definitely | certainly | of course | naturally | for sure | sure thing | by all means |
  yes please | please do | do it | go ahead | go for it | let's do it | carry on | that's right | that is correct |
  that's it | that's fine | that's what I want | that one | you're right | you have it | you bet | I agree | agreed |
  I do | I think so | I guess so | I confirm | confirmed | sounds good | sounds great | looks good | that works |
  that would be great | works for me | fine by me | fine | good | perfect | spot on | why not | no problem |
  not a problem | no worries | no doubt | I don't mind | nothing wrong with that
refusal: >
  no | nope | nah | n | no thanks | no thank you | no way | never | negative | wrong | incorrect | not at all |
  not really | not quite | not exactly | not now | not yet | not today | not this time | not right now | not that one |
  absolutely not | definitely not | certainly not | of course not | surely not | I'd rather not | better not |
  I think not | I don't think so | I do not | I don't | don't | please don't | don't do it | do not go ahead |
  that's wrong | that is not right | that's not correct | that isn't it | it isn't right | that's not what I said |
  that's not what I want | that is not ok | not okay | not good | no good | that doesn't work | that won't work for me |
  that does not sound good | I disagree | I don't agree | you got it wrong | no need | not interested | maybe later
greeting: >
  hi | hello | hey | hi there | hello there | hey there | good morning | good afternoon | good evening | morning |
  hiya | howdy | greetings | hello again
thanks: >
  thanks | thank you | thanks a lot | thank you very much | thank you so much | thanks so much | many thanks | cheers |
  thx | thanks for your help | thank you for the help | much appreciated | I appreciate it | thanks in advance
farewell: >
  bye | goodbye | bye bye | see you | see you later | see you soon | good night | take care | have a nice day |
  talk to you later | farewell
openers: >
  please | sorry | excuse me | pardon me | apologies | I'm sorry but | sorry to trouble you | sorry for bothering you but |
  quick question | just wondering | I was wondering | if you don't mind | if possible | actually | well | so | um | oh |
  by the way | one more thing | go ahead and | I hope you can help | when you get a moment
closers: >
  please | pls | if possible | if you can | if you don't mind | if that's ok | when you can | sorry | for me please |
  I think | I guess
joiners: and | and | and | and also | also | and then | plus | oh and | but also | then
conjunctions: and | and | or
negators: not | no | never | don't | dont | doesn't | didn't | isn't | hasn't | haven't | can't | cannot | won't | without | except
negations:
  '^i (want|need|wish|have) ': >
    I don't \1 | I do not \1 | I no longer \1 | I dont \1 | I didn't \1
  "^i(?: would|'d) like ": I would not like | I wouldn't like | I don't want | I do not want
  "^i(?: am|'m) (?=looking|interested|trying)": I'm not | I am not
  "^(?:i (?:want|need|would like)|i'd like) to ": >
    don't | do not | no need to | I'm not looking to | I never asked to | I am not trying to | I never wanted to
  '^i (?:want|need|would like) (?=an? )': I never asked for | no need for | I didn't ask for
  '^(?:(?:can|could|will|would) you |please )(?:please )?': please don't | please do not | don't | do not | pls dont
  '^(?:can|could|may) i ': I don't want to | I don't need to | no need to
  # An imperative: a word that opens no question or statement, before an object.
  ? '^(?!(?:wh|how|is|are|was|do|does|did|has|have|can|could|will|would|should|i|it|in|on|at|to|for|from|and|all|of|thank|see)\b|wh)(?=\w+ (?:my|me|the|an?|it|this|that|some|up|on|off)\b)'
  : >
    don't | dont | do not | please don't | please do not | no need to | I don't want to | I don't want you to |
    I never asked to
negative_questions:
  '^(is|are|was|do|does|did|has|have|could|would|should) ': \1n't
  '^(?:can|could|will|would) you ': can't you | couldn't you | won't you
  '^will ': won't
  '^((?:is|will|does) (?:it|there)|(?:am|do|have) i) ': \1 not
antonyms: off on | disable enable | deactivate activate | unsubscribe subscribe | stop start | unlock lock
rejections: >
  {kept}, not {rejected} | {kept} not {rejected} | {kept} and not {rejected} | {kept} but not {rejected} |
  not {rejected}, {kept} | not {rejected} but {kept} | {kept} instead of {rejected} | {kept} rather than {rejected} |
  instead of {rejected}, {kept} | {kept}, anything except {rejected} | {kept} except {rejected} | not {rejected} |
  anything but {rejected} | anything except {rejected} | any other than {rejected} | I don't want {rejected} |
  just not {rejected} | {kept} without {rejected} | {kept} with no {rejected} | {kept} but no {rejected}
articles: a | an | the | in | on | at | to | from | for
possessives:
  '\bmy\b': "{}'s"
names: >
  {}-{} | {} {}-{} | {}-{} {} | {} & {} | {} O'{} | O'{} | D'{} | Mc{} | St. {} | St. {}'s {} | {}'s {} | {}-on-{} |
  {} upon {} | {} van der {} | {} de la {} | {} von {} | {} of {} | J. {} | A. B. {} | {} M. {} | {} {} {}
numbers: >
  one | two | three | four | five | six | seven | eight | nine | ten | eleven | twelve | fifteen | twenty | thirty | fifty
days: >
  Monday | Tuesday | Wednesday | Thursday | Friday | Saturday | Sunday | today | tomorrow | tonight | yesterday
months: >
  January | February | March | April | June | July | August | September | October | November | December | Jan | Feb
  | Apr | Aug | Sep | Sept | Oct | Nov | Dec
subjects: >
  he | she | they | my uncle | my grandmother | my cousin | his brother | her nephew | our teacher | the mayor |
  the children | the farmer | a neighbour | the old man | most people | nobody | the king | scientists | the coach |
  our cat | the army | the poet
topics: >
  the volcano | a giraffe | the Roman empire | Saturn | the Olympics | chess | the election | a rainbow | gravity |
  the pyramids | dinosaurs | the violin | algebra | the ocean | a spaceship | the desert | penguins | Shakespeare |
  the war | a butterfly | the wedding | the mountains | tennis | philosophy | the harvest | a thunderstorm | the novel |
  the sun | evolution | the castle | tulips | the circus | the lake | the meaning of life | whales | the parliament
asides: >
  {subject} {word} {topic} | {subject} will {word} {topic} | {subject} did not {word} {topic} |
  {subject} used to {word} near {topic} | {subject} may {word} {topic} next summer |
  {subject} wrote about the {word} of {topic} | {subject} saw a {word} by {topic} years ago |
  {subject} has never liked {word} or {topic} | {subject} laughed at the {word} | {subject} was {word} during {topic} |
  the {word} of {topic} was enormous | {topic} has a strange {word} | {topic} is {word} in winter |
  a {word} fell into {topic} | why do {subject} {word} {topic} | who invented {topic} and its {word} |
  {opening} {topic} | {opening} {topic} | {opening} {topic} in history | {opening} {subject} and {topic}
