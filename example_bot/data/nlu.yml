version: "3.1"

nlu:
- intent: ask_weather
  metadata:
    domain: weather
  examples: |
    - what's the weather like in [Seattle](city)
    - What is the forecast for [Chicago](city) [tomorrow](day)?
    - will it rain in [London](city) on [Saturday](day)
    - is it cold in [Oslo](city) right now
    - how hot does it get in [Phoenix](city) [today](day)
    - weather in [New York](city)
    - [Denver](city) weather [this weekend](day)
    - do I need an umbrella [tomorrow](day)
    - Is it going to snow in [Boston](city) [next week](day)?
    - tell me the temperature in [San Francisco](city)
    - how's the weather
    - what's it like outside
    - should I bring a jacket [tonight](day)
    - show me the forecast for [Monday](day)
    - is it sunny in [Miami](city)
    - any storms expected around [Dallas](city) on [Thursday](day)
    - How windy is it in [Wellington](city)?
    - I'd like the weather report for [Paris](city), please
    - what will the weather be on [Wednesday](day) in [Toronto](city)
    - chance of rain [Sunday](day)
    - can you check the weather for [Los Angeles](city)
    - how warm will it be in [Rome](city) [the day after tomorrow](day)
    - is it raining
    - how is the forecast looking for [Friday](day)
    - find the weather for [Austin](city)

- intent: check_calendar
  metadata:
    domain: calendar
  examples: |
    - what's on my calendar [today](day)
    - Do I have any meetings on [Monday](day)?
    - am I busy on [Thursday](day)
    - am I available [this weekend](day)
    - show my schedule for [next week](day)
    - what do I have planned [tomorrow](day)
    - is my [Wednesday](day) free
    - any appointments [tonight](day)
    - check my calendar
    - What does my day look like?
    - do I have time on [Friday](day)
    - read me my agenda for [Tuesday](day)
    - have I got anything on [the day after tomorrow](day)
    - when is my next meeting
    - how full is my diary on [Saturday](day)
    - am I booked [Sunday](day)
    - is there a free slot in my schedule [tomorrow](day)
    - list my events for [today](day), please
    - what am I doing on [Friday](day)
    - Will I be free [next Tuesday](day)?
    - open my calendar for [Monday](day)
    - what are my plans

- intent: ask_hours
  metadata:
    domain: places
  examples: |
    - when does [the library](place) open
    - What time does [Costco](place) close [today](day)?
    - is [the zoo](place) open on [Sunday](day)
    - opening hours of [the Louvre](place)
    - hours for [Home Depot](place)
    - how late is [the pharmacy](place) open [tonight](day)
    - look up the hours for [Universal Studios](place)
    - when does it close
    - is it open [tomorrow](day)
    - what are their opening hours
    - [IKEA](place) opening times [this weekend](day)
    - find out when [the post office](place) opens on [Saturday](day)
    - Is [Central Park](place) still open?
    - can I visit [the science museum](place) on [Monday](day)
    - show me the business hours of [Whole Foods](place)
    - what time do they open on [Friday](day)
    - is [the bank](place) closed [today](day)
    - find the closing time for [Sea World](place)
    - until when is [the swimming pool](place) open on [Thursday](day)
    - I need the hours for [city hall](place), please
    - what are the hours at [Trader Joe's](place)
    - get the visiting hours for [the hospital](place)

- intent: get_directions
  metadata:
    domain: places
  examples: |
    - how do I get there
    - give me directions
    - I need directions, please
    - show me the driving route
    - start navigation
    - can you get me walking directions
    - What's the quickest way there?
    - plan a route for me
    - directions to [the airport]{"entity": "place", "role": "to"}
    - how do I get to [Central Park]{"entity": "place", "role": "to"}
    - take me to [the train station]{"entity": "place", "role": "to"}
    - navigate to [Costco]{"entity": "place", "role": "to"}
    - driving directions to [Tampa]{"entity": "city", "role": "to"}
    - I want to drive to [San Diego]{"entity": "city", "role": "to"}
    - which way is [the stadium]{"entity": "place", "role": "to"}
    - how do I get there from [my hotel]{"entity": "place", "role": "from"}
    - get me a route from [Atlanta]{"entity": "city", "role": "from"}
    - directions from [home]{"entity": "place", "role": "from"} to [the library]{"entity": "place", "role": "to"}
    - How do I get from [the airport]{"entity": "place", "role": "from"} to [Times Square]{"entity": "place", "role": "to"}?
    - find a route from [Boston]{"entity": "city", "role": "from"} to [New York]{"entity": "city", "role": "to"}
    - best way to [the zoo]{"entity": "place", "role": "to"} from [the office]{"entity": "place", "role": "from"}
    - how can I drive to [Portland]{"entity": "city", "role": "to"} from [Seattle]{"entity": "city", "role": "from"}
    - I'm at [the mall]{"entity": "place", "role": "from"} and need to get to [the hospital]{"entity": "place", "role": "to"}
    - show the way from [Miami]{"entity": "city", "role": "from"} to [Universal Studios]{"entity": "place", "role": "to"}
    - guide me from [Union Station]{"entity": "place", "role": "from"} to [Baltimore]{"entity": "city", "role": "to"}

- intent: order_taxi
  metadata:
    domain: places
  examples: |
    - I need a taxi
    - call me a cab
    - Book a taxi, please.
    - can you get me a ride
    - order a taxi
    - I'd like to book a cab
    - taxi!
    - send a car for me
    - Could someone pick me up?
    - get me a taxi to [the airport]{"entity": "place", "role": "to"}
    - I need a ride to [Times Square]{"entity": "place", "role": "to"}
    - book a cab to [Baltimore]{"entity": "city", "role": "to"}
    - I want a taxi from [the hotel]{"entity": "place", "role": "from"}
    - have a cab pick me up at [the train station]{"entity": "place", "role": "from"}
    - taxi from [home]{"entity": "place", "role": "from"} to [the stadium]{"entity": "place", "role": "to"}
    - order a ride from [the university]{"entity": "place", "role": "from"} to [Golden Gate Park]{"entity": "place", "role": "to"}
    - a cab to [the cinema]{"entity": "place", "role": "to"} from [work]{"entity": "place", "role": "from"}, please
    - find me a taxi from [Dallas]{"entity": "city", "role": "from"} to [Austin]{"entity": "city", "role": "to"}

# The intents from here on have no domain. They are shared, and take it from the conversation.
- intent: inform
  examples: |
    - how about [Denver](city)
    - what about [San Diego](city)?
    - and in [Berlin](city)
    - [Chicago](city)
    - in [New Orleans](city), please
    - I meant [Portland](city)
    - what about [tomorrow](day)
    - how about [Sunday](day)?
    - and on [Tuesday](day)
    - And [next week](day)?
    - [Saturday](day)
    - make that [Friday](day) instead
    - same for [this weekend](day)
    - what about [Atlanta](city) on [Monday](day)
    - what about [the aquarium](place)
    - how about [Walmart](place)
    - and [the art museum](place)?
    - [the train station](place)
    - [Times Square](place)
    - [my hotel](place)
    - [home](place)
    - from [the office]{"entity": "place", "role": "from"}
    - I'm starting at [Union Station]{"entity": "place", "role": "from"}
    - what about from [work]{"entity": "place", "role": "from"}
    - from [Dallas]{"entity": "city", "role": "from"}
    - leaving from [Las Vegas]{"entity": "city", "role": "from"}
    - to [the beach]{"entity": "place", "role": "to"}
    - I'm going to [Yankee Stadium]{"entity": "place", "role": "to"}
    - to [Nashville]{"entity": "city", "role": "to"}, please
    - from [the bank]{"entity": "place", "role": "from"} to [the gym]{"entity": "place", "role": "to"}

# A few plain examples will do: training adds the language's other ways to say yes and no.
- intent: affirm
  examples: |
    - yes
    - Yes, please.
    - yeah
    - sure
    - okay
    - of course

- intent: deny
  examples: |
    - no
    - No, thanks.
    - nope
    - not now
    - no way
    - not really

- intent: stop
  examples: |
    - stop
    - Stop, please.
    - cancel
    - cancel that
    - never mind
    - nevermind
    - forget it
    - forget about the taxi
    - I changed my mind
    - I don't need that any more
    - let's not do this
    - drop it
    - abort
    - no, leave it
    - that's enough
    - I don't want to go after all
    - quit asking

- intent: greet
  examples: |
    - hi
    - Hi there!
    - hello
    - Hello again
    - hey
    - hey bot
    - good morning
    - Good afternoon.
    - good evening
    - morning!
    - hiya
    - howdy
    - greetings
    - hello, anyone there?
    - hi, nice to meet you

- intent: thank
  examples: |
    - thanks
    - Thanks!
    - thank you
    - thank you very much
    - thanks a lot
    - many thanks
    - great, thanks
    - ok thank you
    - cheers
    - thx
    - much appreciated
    - I appreciate it
    - that was helpful
    - perfect, just what I needed
    - thanks for your help

- intent: goodbye
  examples: |
    - bye
    - Goodbye!
    - bye bye
    - bye for now
    - see you
    - see you later
    - talk to you soon
    - good night
    - I have to go
    - that's all, bye
    - have a nice day
    - catch you later
    - take care
    - I'm off
    - until next time

- intent: ask_help
  examples: |
    - help
    - Help me, please.
    - what can you do
    - What can I ask you?
    - how does this work
    - what are my options
    - who are you
    - are you a bot
    - am I talking to a real person
    - what are you for
    - I don't know what to say
    - show me what you can do
    - which topics do you know about
    - I need some help
    - how do I use this

# A retrieval intent: one rule answers all of `faq/...`, each with its own response.
- intent: faq/price
  examples: |
    - is this service free
    - do I have to pay to use you
    - What does this assistant cost?
    - is there a subscription fee
    - will I be charged for asking
    - how much do you charge
    - are there any fees
    - does it cost money to chat with you

- intent: faq/privacy
  examples: |
    - do you store my messages
    - what happens to my data
    - Who can read this conversation?
    - is this chat private
    - do you share my information
    - what is your privacy policy
    - do you keep a record of what I say
    - is my personal data safe

- intent: faq/languages
  examples: |
    - which languages do you speak
    - do you understand German
    - Can I write to you in French?
    - do you speak anything but English
    - what languages are supported
    - can we switch language
    - are other languages available
    - do you speak Italian

- intent: out_of_scope
  examples: |
    - tell me a joke
    - play some jazz
    - order me a pizza
    - Who won the game last night?
    - what is the capital of Australia
    - send a text to my sister
    - how do I cook rice
    - turn off the lights
    - what's 15 percent of 80
    - translate this into Spanish
    - buy more printer paper
    - how much money is in my account
    - read me the news
    - what is the meaning of life
    - recommend a good film
    - I want a refund
    - my laptop won't start
    - how old is the president
    - set a timer for ten minutes
    - write a poem about cats

- synonym: New York
  examples: |
    - NYC
    - New York City

- synonym: Los Angeles
  examples: |
    - LA
