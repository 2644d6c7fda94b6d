version: "3.1"

# A rule with no `active_loop` condition also answers in the middle of the form, which then
# asks its question again.
rules:
- rule: Answer a weather question
  steps:
  - intent: ask_weather
  - action: utter_weather

- rule: Answer a calendar question
  steps:
  - intent: check_calendar
  - action: utter_calendar

- rule: Answer a question about opening hours
  steps:
  - intent: ask_hours
  - action: utter_hours

- rule: Give directions
  steps:
  - intent: get_directions
  - action: utter_directions

# This intent has no examples. The tagger chooses it for a message that holds both requests.
- rule: Answer two questions at once
  steps:
  - intent: ask_weather+check_calendar
  - action: utter_weather
  - action: utter_calendar

# Every follow-up is `inform`. The `domain` slot says what it follows up.
- rule: Follow up on the weather
  condition:
  - active_loop: null
  steps:
  - intent: inform
  - slot_was_set:
    - domain: weather
  - action: utter_weather

- rule: Follow up on the calendar
  condition:
  - active_loop: null
  steps:
  - intent: inform
  - slot_was_set:
    - domain: calendar
  - action: utter_calendar

- rule: Follow up on opening hours
  condition:
  - active_loop: null
  steps:
  - intent: inform
  - slot_was_set:
    - domain: places
    - places_question: hours
  - action: utter_hours

- rule: Follow up on directions
  condition:
  - active_loop: null
  steps:
  - intent: inform
  - slot_was_set:
    - domain: places
    - places_question: directions
  - action: utter_directions

- rule: Ask for the whole question when there is nothing to follow up
  condition:
  - active_loop: null
  steps:
  - intent: inform
  - slot_was_set:
    - domain: null
  - action: utter_which_domain

- rule: Start the taxi form
  condition:
  - active_loop: null
  steps:
  - intent: order_taxi
  - action: taxi_form
  - active_loop: taxi_form

# Without an action server, only a restart empties the form's slots for the next ride. With one,
# reset them in the action that orders the taxi, and the conversation keeps its context.
- rule: Finish the taxi form
  condition:
  - active_loop: taxi_form
  steps:
  - action: taxi_form
  - active_loop: null
  - slot_was_set:
    - requested_slot: null
  - action: utter_taxi
  - action: action_restart

- rule: Ask again when an answer names no place
  condition:
  - active_loop: taxi_form
  steps:
  - or:
    - intent: inform
    - intent: order_taxi
  - action: utter_need_a_place
  - action: taxi_form
  - active_loop: taxi_form

- rule: Stop the taxi form
  condition:
  - active_loop: taxi_form
  steps:
  - or:
    - intent: stop
    - intent: goodbye
  - action: action_deactivate_loop
  - active_loop: null
  - slot_was_set:
    - requested_slot: null
  - action: utter_stopped
  - action: action_restart

- rule: Stop outside the form
  condition:
  - active_loop: null
  steps:
  - intent: stop
  - action: utter_stopped

- rule: Say goodbye
  condition:
  - active_loop: null
  steps:
  - intent: goodbye
  - action: utter_goodbye

- rule: Greet
  steps:
  - intent: greet
  - action: utter_greet

- rule: Accept thanks
  steps:
  - intent: thank
  - action: utter_welcome

- rule: Say what the bot can do, and offer an example
  condition:
  - active_loop: null
  steps:
  - intent: ask_help
  - action: utter_help
  - action: utter_offer_example

- rule: Say what the bot can do, in the form
  condition:
  - active_loop: taxi_form
  steps:
  - intent: ask_help
  - action: utter_help
  - action: taxi_form
  - active_loop: taxi_form

- rule: Give the example that was offered
  condition:
  - active_loop: null
  steps:
  - action: utter_offer_example
  - intent: affirm
  - action: utter_example

- rule: Accept any other yes or no
  steps:
  - or:
    - intent: affirm
    - intent: deny
  - action: utter_okay

- rule: Answer a question about the bot
  steps:
  - intent: faq
  - action: utter_faq

- rule: Decline other subjects
  steps:
  - intent: out_of_scope
  - action: utter_out_of_scope

- rule: Ask for other words when the NLU is unsure
  steps:
  - intent: nlu_fallback
  - action: utter_default
