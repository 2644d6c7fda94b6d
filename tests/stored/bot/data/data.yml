version: "3.1"
nlu:
- intent: fly
  metadata: {domain: travel}
  examples: |
    - fly to [Rome]{"entity": "city", "role": "to"}
    - fly from [Oslo]{"entity": "city", "role": "from"} on [AB12](code)
    - book [XY34](code) from [Rome]{"entity": "city", "role": "from"} to [Oslo]{"entity": "city", "role": "to"}
- intent: rain
  metadata: {domain: weather}
  examples: |
    - will it rain in [Oslo](city)
    - is it raining
- intent: inform
  examples: |
    - [Rome](city)
    - and [Oslo](city)?
- lookup: city
  examples: |
    - São Paulo
- synonym: Rome
  examples: |
    - Roma
- regex: code
  examples: |
    - [A-Z]{2}\d\d
rules:
- rule: fly
  steps: [{intent: fly}, {action: fly_form}, {active_loop: fly_form}]
- rule: rain
  steps: [{intent: rain}, {action: utter_rain}]
