agreement: >
  sí | si | sip | claro | claro que sí | vale | ok | de acuerdo | por supuesto | desde luego | exacto | exactamente |
  correcto | es correcto | cierto | efectivamente | así es | eso es | seguro | sí por favor | adelante | hazlo | hágalo |
  dale | venga | bueno | está bien | muy bien | perfecto | me parece bien | me va bien | confirmo | creo que sí |
  cómo no | por qué no | sin problema | no hay problema | ningún problema | sin duda
refusal: >
  no | nop | no gracias | nunca | jamás | negativo | incorrecto | es incorrecto | está mal | para nada | en absoluto |
  ni hablar | de ninguna manera | claro que no | por supuesto que no | desde luego que no | no es correcto |
  eso no es correcto | no es eso | no es así | no está bien | no exactamente | la verdad es que no | creo que no | no creo |
  mejor no | prefiero que no | ahora no | todavía no | hoy no | no quiero | no lo hagas | no estoy de acuerdo |
  no me parece bien | no hace falta | no me interesa | quizás más tarde
greeting: hola | buenas | buenos días | buen día | buenas tardes | buenas noches | hola qué tal | saludos | hey
thanks: >
  gracias | muchas gracias | muchísimas gracias | mil gracias | te lo agradezco | se lo agradezco | muy amable |
  gracias por la ayuda | gracias de antemano
farewell: adiós | hasta luego | hasta pronto | hasta mañana | nos vemos | chao | que tenga buen día
openers: >
  por favor | perdón | perdona | perdone | disculpa | disculpe | disculpe la molestia pero | lo siento | una pregunta |
  si es posible | oye | oiga | mira | pues | eh | por cierto | otra cosa
closers: por favor | porfa | si es posible | si puede ser | si no es molestia | cuando puedas | creo
joiners: y | y | y | y también | y además | además | también | y luego | y después
conjunctions: y | y | o
negators: no | nunca | jamás | ni | sin | excepto | ningún | ninguna | tampoco
negations:
  '^(?:yo )?(quiero|quisiera|necesito|deseo|me gustaría|voy a|tengo que) ': no \1 | ya no \1 | yo no \1 | nunca quise | no hace falta
  '^(?:puedes|puede|podrías|podría|puedo) ': no hace falta | no quiero | no es necesario
  '^(?=\w+[aei]r (?:mi|el|la|los|las|un))': no | no quiero | no hace falta | no necesito
  '^(?!una |hola |para )(\w{3,})a (?=mi|el|la|los|las|un)': no \1es | por favor no \1es | no \1e
negative_questions:
  '^¿(puedes|podrías|puede|hay|está|va a) ': ¿no \1
antonyms: desactivar activar | desactiva activa | apagar encender | apaga enciende | desbloquear bloquear
rejections: >
  {kept}, no {rejected} | {kept} y no {rejected} | {kept} pero no {rejected} | no {rejected}, {kept} |
  no {rejected} sino {kept} | {rejected} no, {kept} | {kept} en vez de {rejected} | {kept} en lugar de {rejected} |
  {kept} excepto {rejected} | {rejected} no | no {rejected} | cualquiera menos {rejected} | todo menos {rejected} |
  no quiero {rejected} | {kept} sin {rejected}
articles: un | una | el | la | los | las | a | al | de | del | en | para
names: >
  {}-{} | {} {}-{} | {} & {} | {} de {} | {} de la {} | {} del {} | {} y {} | San {} | Sta. {} | J. {} | {} M. {} |
  {} {} {} | {} {} {} {}
numbers: uno | dos | tres | cuatro | cinco | seis | siete | ocho | nueve | diez | once | doce | quince | veinte | cien
days: >
  lunes | martes | miércoles | jueves | viernes | sábado | domingo | hoy | mañana | ayer
months: >
  enero | febrero | marzo | abril | mayo | junio | julio | agosto | septiembre | octubre | noviembre | diciembre
subjects: >
  ella | mi tío | mi abuela | su hermano | nuestra maestra | el alcalde | el granjero | un vecino | nadie | el rey |
  la científica | el entrenador | nuestro gato | el ejército | el poeta
topics: >
  el volcán | una jirafa | el Imperio romano | Saturno | el ajedrez | las elecciones | un arcoíris | las pirámides |
  los dinosaurios | el violín | el álgebra | el océano | un cohete | el desierto | los pingüinos | Cervantes |
  la guerra | la boda | las montañas | el tenis | la filosofía | la cosecha | una tormenta | el castillo | las ballenas
asides: >
  {subject} {word} {topic} | {subject} va a {word} {topic} | {subject} no quiso {word} {topic} |
  {subject} escribió sobre {word} y {topic} | {subject} vio {word} y {topic} hace años | {subject} se reía de {word} |
  {topic} parece {word} en invierno | quién inventó {topic} y {word} | por qué {subject} odia {word} y {topic} |
  {opening} {topic} | {opening} {topic} | {opening} {subject} y {topic}
