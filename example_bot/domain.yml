version: "3.1"

intents:
- ask_weather
- check_calendar
- ask_hours
- get_directions
- order_taxi
- ask_weather+check_calendar
- inform
- affirm
- deny
- stop
- greet
- thank
- goodbye
- ask_help
- faq
- out_of_scope

entities:
- day
- city:
    roles: [from, to]
- place:
    roles: [from, to]

# Rasa takes a slot's first mapping that applies. Each `from_intent` mapping that follows a
# `from_entity` resets a slot which the message did not fill, so that no reply uses a leftover.
slots:
  # Set by ContextualDomainClassifier, before the rules see the message.
  domain:
    type: categorical
    values: [weather, calendar, places]
    mappings:
    - type: custom

  # The places domain has two kinds of question; a follow-up repeats the latest.
  places_question:
    type: categorical
    values: [hours, directions]
    initial_value: hours
    mappings:
    - {type: from_intent, intent: get_directions, value: directions}
    - {type: from_intent, intent: ask_hours, value: hours}

  day:
    type: text
    influence_conversation: false
    initial_value: today
    mappings:
    # It names no role, so it passes over the `negated` day of "Friday, not Saturday".
    - type: from_entity
      entity: day
      intent: [ask_weather, check_calendar, ask_weather+check_calendar, ask_hours, inform]
    - type: from_intent
      intent: [ask_weather, check_calendar, ask_weather+check_calendar, ask_hours]
      value: today

  city:
    type: text
    influence_conversation: false
    initial_value: your area
    mappings:
    - {type: from_entity, entity: city, intent: [ask_weather, ask_weather+check_calendar, inform]}
    - {type: from_intent, intent: [check_calendar, ask_hours, get_directions], value: your area}

  # The place under discussion: the "it" of "when does it close", the "there" of "how do I get there".
  place:
    type: text
    influence_conversation: false
    initial_value: ""
    mappings:
    - {type: from_entity, entity: place, role: to, intent: [get_directions, inform]}
    - {type: from_entity, entity: city, role: to, intent: [get_directions, inform]}
    - {type: from_entity, entity: place, intent: [ask_hours, get_directions, inform]}
    - {type: from_intent, intent: [ask_weather, check_calendar, ask_weather+check_calendar], value: ""}

  origin:
    type: text
    influence_conversation: false
    initial_value: your location
    mappings:
    - {type: from_entity, entity: place, role: from, intent: [get_directions, inform]}
    - {type: from_entity, entity: city, role: from, intent: [get_directions, inform]}
    - {type: from_intent, intent: get_directions, value: your location}

  # A bare "the zoo" needs no mapping of its own: the tagger gives it the role that was asked for.
  pickup:
    type: text
    influence_conversation: false
    mappings:
    - type: from_entity
      entity: place
      role: from
      intent: [order_taxi, inform]
      conditions: [{active_loop: taxi_form}]
    - type: from_entity
      entity: city
      role: from
      intent: [order_taxi, inform]
      conditions: [{active_loop: taxi_form}]

  dropoff:
    type: text
    influence_conversation: false
    mappings:
    - type: from_entity
      entity: place
      role: to
      intent: [order_taxi, inform]
      conditions: [{active_loop: taxi_form}]
    - type: from_entity
      entity: city
      role: to
      intent: [order_taxi, inform]
      conditions: [{active_loop: taxi_form}]

forms:
  taxi_form:
    required_slots: [pickup, dropoff]

responses:
  utter_weather:
  - condition:
    - {type: slot, name: day, value: today}
    text: Looking up the weather in {city}.
  - text: Looking up the weather in {city} for {day}.

  utter_calendar:
  - text: Checking your calendar for {day}.

  utter_hours:
  - condition:
    - {type: slot, name: place, value: ""}
    text: Which place do you want the opening hours of?
  - text: Looking up the opening hours of {place} for {day}.

  utter_directions:
  - condition:
    - {type: slot, name: place, value: ""}
    text: Where do you want to go?
  - text: Looking up directions from {origin} to {place}.

  utter_ask_pickup:
  - text: Where should the taxi pick you up?

  utter_ask_dropoff:
  - text: Where should the taxi take you?

  utter_taxi:
  - text: Looking for a taxi from {pickup} to {dropoff}.

  utter_need_a_place:
  - text: I need the name of a place or a city, or you can say "stop".

  utter_which_domain:
  - text: Is that about the weather, your calendar or a place? Please ask the whole question.

  utter_stopped:
  - text: Okay, I have stopped.

  utter_greet:
  - text: Hello! Ask me about the weather, your calendar or a place.

  utter_welcome:
  - text: You're welcome.

  utter_goodbye:
  - text: Goodbye!

  utter_help:
  - text: I am a bot. I can look up the weather, your calendar, opening hours, directions and taxis.

  utter_offer_example:
  - text: Would you like an example?

  utter_example:
  - text: Ask "will it rain in Oslo", and then "what about Friday".

  utter_okay:
  - text: Okay.

  utter_faq/price:
  - text: I am free to use.

  utter_faq/privacy:
  - text: This conversation stays on the computer that runs me.

  utter_faq/languages:
  - text: I only understand English.

  utter_out_of_scope:
  - text: I can only help with the weather, your calendar, opening hours, directions and taxis.

  utter_default:
  - text: Sorry, I did not understand. Could you put it another way?

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: false
