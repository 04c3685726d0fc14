name: mine
system: You help with travel plans.
tools:
  - name: get_weather
    description: Current weather in one city. Not for future days.
    parameters:
      type: object
      properties:
        city: {type: string}
        unit: {type: string, enum: [celsius, fahrenheit]}
      required: [city]
    returns:
      - when: {city: Paris}
        result: {temp_c: 18, sky: clear}
      - result: {temp_c: 5}
  - name: get_air_quality
    description: Current air quality in one city.
    parameters:
      type: object
      properties:
        city: {type: string}
      required: [city]
tasks:
  - id: paris-now
    user: What is it like in Paris right now?
    tags: [single]
    expect:
      calls:
        - name: get_weather
          arguments: {city: Paris}
      answer_contains: ["18"]
  - id: thanks
    user: Thanks, that is all.
    tags: [no-tool]
    expect: {calls: []}
