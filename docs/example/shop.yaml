name: shop
description: A help desk's three look-ups. The tasks are model-written and the data is made up.
system: You are a shop's help desk. Look things up with a tool, then answer in one sentence.
tools:
  - name: atlas
    description: Get the price of a product.
    parameters:
      type: object
      properties: {code: {type: string}}
      required: [code]
    returns:
      - result: {price_usd: 35}
  - name: beacon
    description: Track a parcel. Get the current location of a package, shipment or delivery.
    parameters:
      type: object
      properties: {code: {type: string}}
      required: [code]
    returns:
      - result: {parcel_is_in: Leeds}
  - name: cedar
    description: Get the points balance of a loyalty card.
    parameters:
      type: object
      properties: {code: {type: string}}
      required: [code]
    returns:
      - result: {points: 420}
tasks:
  - id: where-is-parcel
    user: Where is my parcel K481?
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "481", $example: K481}}}]
      answer_contains: [Leeds]
  - id: track-parcel
    user: Track parcel M207, please.
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "207", $example: M207}}}]
      answer_contains: [Leeds]
  - id: late-delivery
    user: My delivery T935 is late. Where is it now?
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "935", $example: T935}}}]
      answer_contains: [Leeds]
  - id: which-city
    user: Which city is package R612 in?
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "612", $example: R612}}}]
      answer_contains: [Leeds]
  - id: locate-shipment
    user: Can you locate shipment D358?
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "358", $example: D358}}}]
      answer_contains: [Leeds]
  - id: still-waiting
    user: I am still waiting for parcel W764. Where has it got to?
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "764", $example: W764}}}]
      answer_contains: [Leeds]
  - id: gift-on-its-way
    user: I sent a gift in package H129. Where is it?
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "129", $example: H129}}}]
      answer_contains: [Leeds]
  - id: current-location
    user: What is the current location of delivery N846?
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "846", $example: N846}}}]
      answer_contains: [Leeds]
  - id: find-package
    user: Find my package S573.
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "573", $example: S573}}}]
      answer_contains: [Leeds]
  - id: terse
    user: Location of parcel F290?
    expect:
      calls: [{name: beacon, arguments: {code: {$pattern: "290", $example: F290}}}]
      answer_contains: [Leeds]
  - id: price
    user: What is the price of product P415?
    expect:
      calls: [{name: atlas, arguments: {code: {$pattern: "415", $example: P415}}}]
      answer_contains: ["35"]
  - id: points
    user: How many points are on loyalty card L682?
    expect:
      calls: [{name: cedar, arguments: {code: {$pattern: "682", $example: L682}}}]
      answer_contains: ["420"]
