# Tools that `tool-count` adds: five for each topic. A topic is left out for a suite that uses one
# of its words, since its tools might then do a task.
topics:
  music:
    words: [music, song, playlist, album, podcast]
    tools:
      - {name: search_songs, description: Find songs by title or artist., parameters: {query: Title or artist}}
      - {name: create_playlist, description: Start an empty playlist., parameters: {title: Its title}}
      - {name: get_lyrics, description: The words of a song., parameters: {song: Song title}}
      - {name: rate_album, description: Save a rating for an album., parameters: {album: Album title, stars: 1 to 5}}
      - {name: list_podcasts, description: Podcasts on a subject., parameters: {subject: The subject}}
  recipes:
    words: [recipe, cooking, ingredient, meal, wine, calorie, nutrition]
    tools:
      - {name: find_recipe, description: Find a recipe for a dish., parameters: {dish: Dish name}}
      - {name: get_nutrition, description: Calories and nutrients in a food., parameters: {food: Food name}}
      - {name: swap_ingredient, description: Suggest a substitute in cooking., parameters: {ingredient: What is missing}}
      - {name: create_meal_plan, description: Plan a week of meals., parameters: {diet: Kind of diet}}
      - {name: pair_wine, description: A wine that suits a dish., parameters: {dish: Dish name}}
  code:
    words: [repository, repo, commit, branch, git]
    tools:
      - {name: get_commit, description: Author and message of a commit., parameters: {sha: Commit hash}}
      - {name: create_branch, description: Start a branch in a repository., parameters: {branch: Branch name}}
      - {name: get_build_status, description: Whether a branch builds., parameters: {branch: Branch name}}
      - {name: search_code, description: Find text in a repository., parameters: {query: Text to find}}
      - {name: list_reviewers, description: Who is reviewing a pull request., parameters: {number: Its number}}
  fitness:
    words: [workout, fitness, exercise, gym]
    tools:
      - {name: log_workout, description: Record a finished workout., parameters: {activity: What was done}}
      - {name: get_step_count, description: Steps walked on one date., parameters: {date: YYYY-MM-DD}}
      - {name: get_sleep_score, description: How well the user slept one night., parameters: {date: YYYY-MM-DD}}
      - {name: set_weight_goal, description: Save a target body weight., parameters: {kg: Target in kg}}
      - {name: find_stretch, description: A stretch for a muscle., parameters: {muscle: Muscle name}}
  library:
    words: [library, isbn, novel, author]
    tools:
      - {name: search_catalogue, description: Find a library title., parameters: {title: Title or author}}
      - {name: renew_loan, description: Extend a library loan., parameters: {isbn: The ISBN}}
      - {name: get_due_date, description: When a library loan ends., parameters: {isbn: The ISBN}}
      - {name: find_library, description: Library branches in a city., parameters: {city: City name}}
      - {name: get_author_bio, description: A short life of an author., parameters: {author: Full name}}
  photos:
    words: [photo, picture, selfie]
    tools:
      - {name: search_photos, description: Find photos by what they show., parameters: {query: What to look for}}
      - {name: tag_photo, description: Add a label to a photo., parameters: {photo: Photo id, label: The label}}
      - {name: crop_photo, description: Crop a photo to a shape., parameters: {photo: Photo id, ratio: 'Such as 4:3'}}
      - {name: delete_photo, description: Move a photo to the bin., parameters: {photo: Photo id}}
      - {name: create_slideshow, description: Make a slideshow of a folder., parameters: {folder: Folder name}}
  study:
    words: [flashcard, quiz, vocabulary, synonym]
    tools:
      - {name: create_flashcard, description: Add a card to study., parameters: {front: The question, back: The answer}}
      - {name: start_quiz, description: Begin a quiz on a deck., parameters: {deck: Deck name}}
      - {name: get_synonyms, description: Words with the same meaning., parameters: {word: The word}}
      - {name: conjugate_verb, description: The forms of a verb., parameters: {verb: The infinitive}}
      - {name: get_study_streak, description: Days in a row that a deck was studied., parameters: {deck: Deck name}}
  films:
    words: [film, movie, cinema, actor]
    tools:
      - {name: get_showtimes, description: Cinema times in a city., parameters: {city: City name}}
      - {name: get_film_rating, description: How critics rated a film., parameters: {film: Film title}}
      - {name: list_cast, description: The actors in a film., parameters: {film: Film title}}
      - {name: add_to_watchlist, description: Save a film for later., parameters: {film: Film title}}
      - {name: find_subtitles, description: Subtitle languages for a film., parameters: {film: Film title}}
  chess:
    words: [chess, checkmate]
    tools:
      - {name: get_chess_rating, description: The rating of a chess player., parameters: {player: User name}}
      - {name: analyse_position, description: The best move in a chess position., parameters: {fen: Position as FEN}}
      - {name: name_opening, description: Which chess opening this is., parameters: {moves: Moves so far}}
      - {name: get_daily_puzzle, description: The chess puzzle of one date., parameters: {date: YYYY-MM-DD}}
      - {name: find_chess_club, description: Chess clubs in a city., parameters: {city: City name}}
  servers:
    words: [server, dns, container, hostname]
    tools:
      - {name: get_uptime, description: How long a server has been up., parameters: {host: Host name}}
      - {name: restart_container, description: Restart one container., parameters: {container: Its name}}
      - {name: resolve_dns, description: The address behind a domain., parameters: {domain: Domain name}}
      - {name: get_disk_usage, description: Free space on a server., parameters: {host: Host name}}
      - {name: rotate_logs, description: Archive the logs of a service., parameters: {service: Service name}}
  payroll:
    words: [payroll, payslip, salary, timesheet]
    tools:
      - {name: get_payslip, description: The payslip of one month., parameters: {month: YYYY-MM}}
      - {name: submit_timesheet, description: Hand in the hours of a week., parameters: {week: Week number}}
      - {name: get_leave_balance, description: Days of leave that remain., parameters: {employee: Staff number}}
      - {name: find_colleague, description: The team and desk of a colleague., parameters: {person: Full name}}
      - {name: list_trainings, description: Staff courses on a subject., parameters: {subject: The subject}}
  aquarium:
    words: [aquarium, fish, tank]
    tools:
      - {name: identify_fish, description: Name a fish from its looks., parameters: {looks: Colour and shape}}
      - {name: log_water_test, description: Record the pH of an aquarium., parameters: {ph: The reading}}
      - {name: get_feeding_guide, description: What and how often a fish eats., parameters: {species: Species name}}
      - {name: check_tank_mates, description: Whether two fish live together., parameters: {first: One species, second: The other}}
      - {name: find_fish_shop, description: Aquarium shops in a city., parameters: {city: City name}}
  ancestry:
    words: [ancestor, ancestry, census, surname, genealogy]
    tools:
      - {name: search_census, description: Find a person in old census records., parameters: {person: Full name}}
      - {name: get_surname_origin, description: Where a surname comes from., parameters: {surname: The surname}}
      - {name: add_ancestor, description: Add a person to the family tree., parameters: {person: Full name}}
      - {name: find_gravestone, description: Where a person is buried., parameters: {person: Full name}}
      - {name: export_family_tree, description: Save the family tree as a file., parameters: {file: File name}}
  knitting:
    words: [knit, knitting, yarn, stitch, crochet]
    tools:
      - {name: find_knitting_pattern, description: A pattern for a garment., parameters: {garment: What to knit}}
      - {name: explain_stitch, description: How to work a stitch., parameters: {stitch: Stitch name}}
      - {name: estimate_yarn, description: How much yarn a pattern takes., parameters: {pattern: Pattern name}}
      - {name: convert_needle_size, description: A US needle size in millimetres., parameters: {size: US size}}
      - {name: save_row_count, description: Remember the row that was reached., parameters: {row: Row number}}
