"""Short everyday words, without accents. A code such as `IT` or `ME` may spell one of them."""

_WORDS = {
    "en": """
        a am an as at be by do go he hi if in is it me my no of oh ok on or so to up us we
        add ago all and any are ask bad big but buy bye can day did end far few fly for get got had
        has her hey him his how its let lot may new nor not now off old one our out own pay put
        say see set she six ten the too try two use via was way who why yes yet you
        also back been best book call come cost does done each even find five four from give
        good have help here into just keep know last like look make many more most much must need
        next once only open over plan real same send ship show some soon stop sure take tell than
        that them then they this time very want well were what when will with work your
    """,
    "de": """
        ab am an da du er es hi im in ja je ob oh ok so um wo zu
        als auf aus bei bin bis das dem den der des die dir ein fur gut hat ich ihm ihn ihr ist
        man mal mir mit neu nie nun nur sie tag und uns vom von vor war was wem wen wer wie wir
        zum zur aber alle also auch dann dein doch eine habe hier kann kein mein mich nach nein
        noch oder sehr sein sind viel wann wenn will
    """,
    "fr": """
        a ai as au ca ce de du en es et eu il je la le ma me ne ni oh ok on ou sa se si ta te tu
        un va vu y ami aux bon car ces cet des est ici ils les lui mes moi mon non nos ont oui par
        pas peu que qui ses son sur tes toi ton une vos avec bien dans elle mais nous plus pour
        quel quoi sans suis tout tres veux vous
    """,
    "es": """
        a al da de el en es ha he ir la le lo me mi ni no o oh ok os se si su te tu un va ve y ya
        yo con dar del dia dos esa ese eso han hay hoy las les los mal mas mis muy nos por que ser
        sin son soy sus tal tan tus una uno ver voy algo aqui bien como esta este esto hola nada
        para pero solo todo vale
    """,
}


def common_words(language: str) -> set[str]:
    """For a tag such as `en` or `de-CH`. Other languages have none."""
    return set(_WORDS.get(language[:2].lower(), "").split())
