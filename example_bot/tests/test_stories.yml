version: "3.1"

# `rasa test` parses each message without its history, so these stories state the `domain` slot
# and give their form answers in words that need no context.
stories:
- story: Weather and a follow-up
  steps:
  - user: hello there
    intent: greet
  - action: utter_greet
  - user: will it be sunny in [Lisbon](city) [tomorrow](day)
    intent: ask_weather
  - slot_was_set:
    - domain: weather
  - action: utter_weather
  - user: and in [Madrid](city)?
    intent: inform
  - action: utter_weather
  - user: thanks so much
    intent: thank
  - action: utter_welcome

- story: Calendar and a follow-up
  steps:
  - user: do I have any appointments on [Tuesday](day)
    intent: check_calendar
  - slot_was_set:
    - domain: calendar
  - action: utter_calendar
  - user: how about [Thursday](day)
    intent: inform
  - action: utter_calendar
  - user: ok, bye
    intent: goodbye
  - action: utter_goodbye

- story: Opening hours, then directions
  steps:
  - user: when does [the aquarium](place) close on [Saturday](day)
    intent: ask_hours
  - slot_was_set:
    - domain: places
  - action: utter_hours
  - user: show me how to get there
    intent: get_directions
  - slot_was_set:
    - places_question: directions
  - action: utter_directions

- story: A taxi, place by place
  steps:
  - user: please order a cab for me
    intent: order_taxi
  - slot_was_set:
    - domain: places
  - action: taxi_form
  - active_loop: taxi_form
  - user: 'from [the airport]{"entity": "place", "role": "from"}'
    intent: inform
  - action: taxi_form
  - user: 'to [the hotel]{"entity": "place", "role": "to"}'
    intent: inform
  - action: taxi_form
  - active_loop: null
  - slot_was_set:
    - requested_slot: null
  - action: utter_taxi
  - action: action_restart

- story: The form is interrupted, then stopped
  steps:
  - user: 'I need a taxi to [the museum]{"entity": "place", "role": "to"}'
    intent: order_taxi
  - slot_was_set:
    - domain: places
  - action: taxi_form
  - active_loop: taxi_form
  - user: is it going to rain [tonight](day)
    intent: ask_weather
  - slot_was_set:
    - domain: weather
  - action: utter_weather
  - action: taxi_form
  - user: oh, never mind
    intent: stop
  - action: action_deactivate_loop
  - active_loop: null
  - slot_was_set:
    - requested_slot: null
  - action: utter_stopped
  - action: action_restart

- story: A request that the bot cannot serve
  steps:
  - user: play me a song
    intent: out_of_scope
  - action: utter_out_of_scope
  - user: so what can you do for me
    intent: ask_help
  - action: utter_help
  - action: utter_offer_example
  - user: sure, go ahead
    intent: affirm
  - action: utter_example

- story: Questions about the bot
  steps:
  - user: do you keep my data
    intent: faq/privacy
  - action: utter_faq
  - user: is there a fee for this service
    intent: faq/price
  - action: utter_faq
