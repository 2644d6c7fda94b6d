version: "3.1"

# The rules choose the replies. These stories show the NLU how conversations tend to go, and
# `rasa train` checks that they agree with the rules.
stories:
- story: Weather in two cities
  steps:
  - intent: greet
  - action: utter_greet
  - intent: ask_weather
  - slot_was_set:
    - domain: weather
  - action: utter_weather
  - intent: inform
  - action: utter_weather
  - intent: thank
  - action: utter_welcome
  - intent: goodbye
  - action: utter_goodbye

- story: Find a free day, then check its weather
  steps:
  - intent: check_calendar
  - slot_was_set:
    - domain: calendar
  - action: utter_calendar
  - intent: inform
  - action: utter_calendar
  - intent: ask_weather
  - slot_was_set:
    - domain: weather
  - action: utter_weather
  - intent: inform
  - action: utter_weather

- story: Plan a day out
  steps:
  - intent: ask_weather
  - slot_was_set:
    - domain: weather
  - action: utter_weather
  - intent: check_calendar
  - slot_was_set:
    - domain: calendar
  - action: utter_calendar
  - intent: ask_hours
  - slot_was_set:
    - domain: places
  - action: utter_hours
  - intent: inform
  - action: utter_hours
  - intent: get_directions
  - slot_was_set:
    - places_question: directions
  - action: utter_directions
  - intent: inform
  - action: utter_directions
  - intent: thank
  - action: utter_welcome

- story: Opening hours, then the calendar
  steps:
  - intent: ask_help
  - action: utter_help
  - action: utter_offer_example
  - intent: deny
  - action: utter_okay
  - intent: ask_hours
  - slot_was_set:
    - domain: places
  - action: utter_hours
  - intent: inform
  - action: utter_hours
  - intent: check_calendar
  - slot_was_set:
    - domain: calendar
  - action: utter_calendar
  - intent: inform
  - action: utter_calendar

- story: A weather question interrupts the taxi form
  steps:
  - intent: order_taxi
  - slot_was_set:
    - domain: places
  - action: taxi_form
  - active_loop: taxi_form
  - intent: ask_weather
  - slot_was_set:
    - domain: weather
  - action: utter_weather
  - action: taxi_form
  - active_loop: null
  - slot_was_set:
    - requested_slot: null
  - action: utter_taxi
  - action: action_restart

- story: The user stops the taxi form
  steps:
  - intent: order_taxi
  - slot_was_set:
    - domain: places
  - action: taxi_form
  - active_loop: taxi_form
  - intent: stop
  - action: action_deactivate_loop
  - active_loop: null
  - slot_was_set:
    - requested_slot: null
  - action: utter_stopped
  - action: action_restart
