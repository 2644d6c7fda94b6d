version: "3.1"
intents: [fly, rain, inform]
entities:
- city: {roles: [from, to]}
- code
slots:
  domain:
    type: text
    influence_conversation: false
    mappings: [{type: custom}]
  origin:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: city, role: from}]
forms:
  fly_form:
    required_slots: [origin]
responses:
  utter_ask_origin: [{text: "From where?"}]
  utter_rain: [{text: "Looking it up."}]
