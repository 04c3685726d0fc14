name: frozen
version: 1
system: You help at a library's front desk.
tools:
  - name: find_book
    description: Look a book up by its title.
    parameters:
      type: object
      properties:
        title: {type: string, description: The title as printed.}
        binding: {type: string, enum: [paper, cloth]}
      required: [title]
    returns:
      - when: {title: Emma}
        result: {book_id: B-17, shelf: 42}
      - result: {book_id: B-90, shelf: 73}
  - name: reserve
    description: Reserve a book for some days.
    parameters:
      type: object
      properties:
        book_id: {type: string, pattern: "^B-[0-9]+$"}
        days: {type: integer, minimum: 1, maximum: 28, default: 7}
      required: [book_id]
    returns:
      - result: {ticket: 5531}
tasks:
  - id: shelf
    user: Which shelf is Emma on?
    tags: [single]
    expect:
      calls: [{name: find_book, arguments: {title: Emma}}]
      answer_contains: ["42"]
  - id: shelf-chinese
    user: 《红楼梦》在哪个书架？
    family: shelf
    tags: [single]
    expect:
      calls: [{name: find_book, arguments: {title: 红楼梦}}]
      answer_contains: ["73"]
  - id: find-and-reserve
    user: Reserve Emma for 3 days.
    tags: [chain]
    expect:
      calls:
        - {name: find_book, arguments: {title: Emma}}
        - {name: reserve, after: find_book, arguments: {book_id: B-17, days: 3}}
  - id: busy
    user: Where is Ulysses?
    tags: [recovery]
    returns:
      find_book: [{error: The catalogue is busy., retry: true}]
    planted: {name: find_book, arguments: {title: Ulysses}}
    expect:
      calls: [{name: find_book, arguments: {title: Ulysses}}]
  - id: which-book
    user: Where is my book?
    tags: [ask]
    ask: {pattern: "(?i)title", reply: It is Emma., example: "What is its title?"}
    expect:
      calls: [{name: find_book, arguments: {title: Emma}}]
  - id: thanks
    user: Thanks, that is all.
    tags: [no-tool]
    history:
      - user: Is Dracula in?
        calls: [{name: find_book, arguments: {title: Dracula}, result: {shelf: 9}}]
        answer: Yes, on shelf 9.
    expect: {calls: []}
