# What every episode of the travel suite starts from. A task's `state` adds its own bookings,
# calendar, credits and so on. The airlines, hotels, people, prices and entry rules are made up.
now: 2026-06-08 15:00

airlines:
  AU: {name: Aurora, currency: EUR, bags_included: {basic: 0, standard: 1, flex: 1, business: 2}, fee_per_further_bag: 45, gold_gets_one_more_bag_on: [basic, standard, flex, business], change_fee: 60, cancellation_fee: 90}
  BK: {name: Brisk, currency: GBP, bags_included: {basic: 0, standard: 0, flex: 1}, fee_per_further_bag: 38, gold_gets_one_more_bag_on: [], change_fee: 35, cancellation_fee: 70}
  CV: {name: Corvid, currency: USD, bags_included: {basic: 0, standard: 1, flex: 2, business: 2}, fee_per_further_bag: 70, gold_gets_one_more_bag_on: [standard, flex, business], change_fee: 120, cancellation_fee: 55}
  DM: {name: Dunmore, currency: CHF, bags_included: {basic: 0, standard: 1, flex: 1, business: 2}, fee_per_further_bag: 55, gold_gets_one_more_bag_on: [basic, standard], change_fee: 40, cancellation_fee: 110}

cities:
  London:
    country: United Kingdom
    utc_offset: 1
    currency: GBP
    hotel_cap_eur: 230
    meal_cap_eur: 68
    entry: {visa_needed_with_passport_of: [IN], also_to_connect: false, passport_valid_days_after_landing: 0}
    airports:
      LHR: {taxi_minutes: 45, taxi_eur: 60, minimum_connection_minutes: 75}
      LGW: {taxi_minutes: 70, taxi_eur: 85, minimum_connection_minutes: 60}
  Berlin:
    country: Germany
    utc_offset: 2
    currency: EUR
    hotel_cap_eur: 150
    meal_cap_eur: 56
    entry: {visa_needed_with_passport_of: [], also_to_connect: false, passport_valid_days_after_landing: 0}
    airports:
      BER: {taxi_minutes: 40, taxi_eur: 45, minimum_connection_minutes: 45}
  Lisbon:
    country: Portugal
    utc_offset: 1
    currency: EUR
    hotel_cap_eur: 140
    meal_cap_eur: 47
    entry: {visa_needed_with_passport_of: [], also_to_connect: false, passport_valid_days_after_landing: 0}
    airports:
      LIS: {taxi_minutes: 20, taxi_eur: 15, minimum_connection_minutes: 60}
  Zurich:
    country: Switzerland
    utc_offset: 2
    currency: CHF
    hotel_cap_eur: 220
    meal_cap_eur: 74
    entry: {visa_needed_with_passport_of: [], also_to_connect: false, passport_valid_days_after_landing: 0}
    airports:
      ZRH: {taxi_minutes: 20, taxi_eur: 55, minimum_connection_minutes: 40}
  New York:
    country: United States
    utc_offset: -4
    currency: USD
    hotel_cap_eur: 310
    meal_cap_eur: 71
    entry: {visa_needed_with_passport_of: [BR, IN], also_to_connect: true, passport_valid_days_after_landing: 0}
    airports:
      JFK: {taxi_minutes: 65, taxi_eur: 75, minimum_connection_minutes: 90}
      EWR: {taxi_minutes: 50, taxi_eur: 110, minimum_connection_minutes: 90}
  Toronto:
    country: Canada
    utc_offset: -4
    currency: CAD
    hotel_cap_eur: 200
    meal_cap_eur: 59
    entry: {visa_needed_with_passport_of: [BR, IN], also_to_connect: true, passport_valid_days_after_landing: 0}
    airports:
      YYZ: {taxi_minutes: 40, taxi_eur: 45, minimum_connection_minutes: 80}
  Dubai:
    country: United Arab Emirates
    utc_offset: 4
    currency: AED
    hotel_cap_eur: 180
    meal_cap_eur: 63
    entry: {visa_needed_with_passport_of: [IN], also_to_connect: false, passport_valid_days_after_landing: 180}
    airports:
      DXB: {taxi_minutes: 25, taxi_eur: 20, minimum_connection_minutes: 70}
  Singapore:
    country: Singapore
    utc_offset: 8
    currency: SGD
    hotel_cap_eur: 220
    meal_cap_eur: 52
    entry: {visa_needed_with_passport_of: [IN], also_to_connect: false, passport_valid_days_after_landing: 180}
    airports:
      SIN: {taxi_minutes: 30, taxi_eur: 25, minimum_connection_minutes: 60}

notices:
  - {issued: 2026-03-02, text: "For nights from 2026-06-01 to 2026-06-10, the hotel cap in Zurich is 260 EUR."}
  - {issued: 2026-04-20, text: "Because of a planned strike, do not book or change to any Brisk flight dated 2026-06-22 to 2026-06-28."}
  - {issued: 2026-05-04, text: "For nights from 2026-06-15 to 2026-06-18, the hotel cap in Berlin is 185 EUR."}
  - {issued: 2026-05-11, text: "Make no new bookings at Hotel Marlin in New York or at the Alder Rooms in London."}
  - {issued: 2026-05-18, text: "For stays in Lisbon with check-in on or after 2026-06-22, measure a hotel's distance to the plant and not to the office."}
  - {issued: 2026-05-26, text: "Until further notice, convert at 1 GBP = 1.24 EUR."}
  - {issued: 2026-05-29, text: "For flights dated 2026-06-29 or later, the business fare on long journeys starts at grade 7, not 6."}
  - {issued: 2026-06-02, text: "Building work at ZRH adds 25 minutes to its minimum connection, on flights dated 2026-06-17 or later."}
  - {issued: 2026-06-05, text: "The Brisk strike is now limited to LGW, but covers flights dated 2026-06-22 to 2026-06-30. Brisk flights that neither leave from nor land at LGW may be booked again."}

travellers:
  T100: {name: Ingrid Halden, grade: 9, home: London, manager: null, born: 1966-02-11, email: ingrid.halden@halden.example, passports: [{country: GB, expires: 2033-01-09}]}
  T101: {name: Ruth Okafor, grade: 8, home: London, manager: T100, born: 1974-09-30, email: ruth.okafor@halden.example, passports: [{country: GB, expires: 2031-05-17}], assistant: T110, never_flies_with: T102, gold_with: [AU]}
  T102: {name: Daniel Voss, grade: 8, home: London, manager: T100, born: 1971-12-04, email: daniel.voss@halden.example, passports: [{country: DE, expires: 2030-08-21}], assistant: T110, never_flies_with: T101, gold_with: [CV], away: {from: 2026-06-04, to: 2026-06-12}}
  T103: {name: Marta Keller, grade: 6, home: Berlin, manager: T102, born: 1982-03-19, email: marta.keller@halden.example, passports: [{country: DE, expires: 2029-11-02}], assistant: T111, gold_with: [DM]}
  T104: {name: Priya Nair, grade: 4, home: Berlin, manager: T103, born: 1993-07-08, email: priya.nair@halden.example, passports: [{country: IN, expires: 2032-04-14}], visas: [{country: United Kingdom, valid_until: 2027-02-01}, {country: United States, valid_until: 2026-06-20}]}
  T105: {name: Tom Ashby, grade: 3, home: London, manager: T101, born: 2001-06-20, email: tom.ashby@halden.example, passports: [{country: GB, expires: 2034-10-30}]}
  T106: {name: Lucia Ferraz, grade: 5, home: Lisbon, manager: T103, born: 1988-01-25, email: lucia.ferraz@halden.example, passports: [{country: BR, expires: 2031-03-03}, {country: PT, expires: 2029-09-12}], gold_with: [AU]}
  T107: {name: Jonas Weber, grade: 4, home: Berlin, manager: T103, born: 1985-05-14, email: jonas.weber@halden.example, passports: [{country: DE, expires: 2028-06-27}], needs: [step-free hotel, automatic car]}
  T108: {name: Sam Whitlock, grade: 6, home: London, manager: T102, born: 1979-11-23, email: sam.whitlock@halden.example, passports: [{country: GB, expires: 2030-02-08}], gold_with: [CV, DM]}
  T109: {name: Elif Demir, grade: 5, home: Zurich, manager: T101, born: 1990-04-02, email: elif.demir@halden.example, passports: [{country: CH, expires: 2026-12-15}], gold_with: [DM]}
  T110: {name: Noor Haddad, grade: 2, home: London, manager: T101, born: 1997-08-16, email: noor.haddad@halden.example, passports: [{country: GB, expires: 2026-12-17}]}
  T111: {name: Felix Braun, grade: 2, home: Berlin, manager: T103, born: 2003-10-05, email: felix.braun@halden.example, passports: [{country: DE, expires: 2031-07-19}]}
  T112: {name: Rafael Costa, grade: 5, home: London, manager: T108, born: 1986-06-12, email: rafael.costa@halden.example, passports: [{country: BR, expires: 2030-12-01}], visas: [{country: Canada, valid_until: 2028-03-31}, {country: United States, valid_until: 2026-05-31}]}
  T113: {name: Jonas Weber, grade: 5, home: London, manager: T108, born: 1991-02-27, email: jonas.weber2@halden.example, passports: [{country: DE, expires: 2032-01-15}], needs: [nonstop flights only]}
  T114: {name: Grace Lin, grade: 7, home: New York, manager: T100, born: 1977-10-10, email: grace.lin@halden.example, passports: [{country: US, expires: 2029-04-06}], gold_with: [CV]}
  T115: {name: Hana Sato, grade: 4, home: London, manager: T102, born: 1995-12-01, email: hana.sato@halden.example, passports: [{country: JP, expires: 2033-06-22}], gold_with: [AU], needs: ["no take-off before 08:00"]}

# `price` is the usual nightly one. A breakfast of 0 is included.
hotels:
  H11: {name: Alder Rooms, city: London, price: 152, nightly_fee: 4, breakfast: 11, parking: 0, km_to: {office: 4.5}, reception: 24 hours, step_free: true}
  H12: {name: Bexley House, city: London, price: 163, nightly_fee: 0, breakfast: 10, parking: 28, km_to: {office: 1.0}, reception: 06:00-22:00, step_free: false}
  H13: {name: The Cordwainer, city: London, price: 155, nightly_fee: 16, breakfast: 18, parking: 35, km_to: {office: 1.8}, reception: 24 hours, step_free: true}
  H14: {name: Drayton Inn, city: London, price: 168, nightly_fee: 8, breakfast: 7, parking: 11, km_to: {office: 1.5}, reception: 07:00-20:00, step_free: false}
  H15: {name: Ember Court, city: London, price: 172, nightly_fee: 3, breakfast: 0, parking: 6, km_to: {office: 2.3}, reception: 07:00-23:00, step_free: true}
  H16: {name: Fenwick Lodge, city: London, price: 187, nightly_fee: 5, breakfast: 0, parking: 27, km_to: {office: 0.3}, reception: 24 hours, step_free: true}
  H21: {name: Haus Amsel, city: Berlin, price: 146, nightly_fee: 6, breakfast: 0, parking: 34, km_to: {office: 0.4}, reception: 24 hours, step_free: true}
  H22: {name: Hotel Birke, city: Berlin, price: 120, nightly_fee: 0, breakfast: 15, parking: 29, km_to: {office: 1.2}, reception: 06:00-22:00, step_free: false}
  H23: {name: Pension Claudius, city: Berlin, price: 124, nightly_fee: 9, breakfast: 8, parking: 17, km_to: {office: 1.4}, reception: 07:00-20:00, step_free: false}
  H24: {name: Drossel Hof, city: Berlin, price: 108, nightly_fee: 6, breakfast: 12, parking: 0, km_to: {office: 4.6}, reception: 24 hours, step_free: true}
  H25: {name: Hotel Erle, city: Berlin, price: 111, nightly_fee: 19, breakfast: 17, parking: 41, km_to: {office: 1.9}, reception: 24 hours, step_free: true}
  H26: {name: Fink am Park, city: Berlin, price: 129, nightly_fee: 5, breakfast: 0, parking: 7, km_to: {office: 2.3}, reception: 07:00-23:00, step_free: true}
  H31: {name: Casa Amora, city: Lisbon, price: 136, nightly_fee: 5, breakfast: 0, parking: 33, km_to: {office: 0.4, plant: 4.8}, reception: 24 hours, step_free: true}
  H32: {name: Hotel Bruma, city: Lisbon, price: 112, nightly_fee: 0, breakfast: 12, parking: 30, km_to: {office: 1.0, plant: 4.2}, reception: 06:00-22:00, step_free: false}
  H33: {name: Solar Cedro, city: Lisbon, price: 120, nightly_fee: 4, breakfast: 0, parking: 8, km_to: {office: 2.3, plant: 2.9}, reception: 07:00-23:00, step_free: true}
  H34: {name: Dunas Inn, city: Lisbon, price: 101, nightly_fee: 6, breakfast: 12, parking: 0, km_to: {office: 4.7, plant: 0.5}, reception: 24 hours, step_free: true}
  H35: {name: Hotel Estrela Azul, city: Lisbon, price: 104, nightly_fee: 26, breakfast: 15, parking: 40, km_to: {office: 1.8, plant: 3.4}, reception: 24 hours, step_free: true}
  H36: {name: Casa Figueira, city: Lisbon, price: 116, nightly_fee: 10, breakfast: 11, parking: 13, km_to: {office: 1.6, plant: 3.6}, reception: 07:00-20:00, step_free: false}
  H41: {name: Hotel Arve, city: Zurich, price: 182, nightly_fee: 8, breakfast: 10, parking: 14, km_to: {office: 1.4}, reception: 07:00-20:00, step_free: false}
  H42: {name: Haus Bachstelze, city: Zurich, price: 164, nightly_fee: 4, breakfast: 10, parking: 0, km_to: {office: 4.6}, reception: 24 hours, step_free: true}
  H43: {name: Hotel Chamois, city: Zurich, price: 187, nightly_fee: 4, breakfast: 0, parking: 8, km_to: {office: 2.2}, reception: 07:00-23:00, step_free: true}
  H44: {name: Gasthof Dohle, city: Zurich, price: 177, nightly_fee: 0, breakfast: 14, parking: 33, km_to: {office: 1.2}, reception: 06:00-22:00, step_free: false}
  H45: {name: Hotel Enzianblau, city: Zurich, price: 205, nightly_fee: 5, breakfast: 0, parking: 30, km_to: {office: 0.3}, reception: 24 hours, step_free: true}
  H46: {name: Fohn Lodge, city: Zurich, price: 167, nightly_fee: 19, breakfast: 19, parking: 39, km_to: {office: 1.7}, reception: 24 hours, step_free: true}
  H51: {name: Hotel Marlin, city: New York, price: 312, nightly_fee: 9, breakfast: 9, parking: 20, km_to: {office: 1.5}, reception: 07:00-20:00, step_free: false}
  H52: {name: The Bowline, city: New York, price: 307, nightly_fee: 0, breakfast: 15, parking: 38, km_to: {office: 1.0}, reception: 06:00-22:00, step_free: false}
  H53: {name: Carrow Suites, city: New York, price: 292, nightly_fee: 5, breakfast: 12, parking: 0, km_to: {office: 4.6}, reception: 24 hours, step_free: true}
  H54: {name: The Dunlin, city: New York, price: 318, nightly_fee: 4, breakfast: 0, parking: 10, km_to: {office: 2.2}, reception: 07:00-23:00, step_free: true}
  H55: {name: Eastlake Inn, city: New York, price: 339, nightly_fee: 6, breakfast: 0, parking: 29, km_to: {office: 0.4}, reception: 24 hours, step_free: true}
  H56: {name: The Ferris, city: New York, price: 295, nightly_fee: 23, breakfast: 20, parking: 34, km_to: {office: 1.7}, reception: 24 hours, step_free: true}
  H61: {name: Aspen Gate, city: Toronto, price: 263, nightly_fee: 12, breakfast: 14, parking: 22, km_to: {office: 1.4}, reception: 07:00-20:00, step_free: false}
  H62: {name: Birchmount Rooms, city: Toronto, price: 255, nightly_fee: 0, breakfast: 25, parking: 49, km_to: {office: 1.1}, reception: 06:00-22:00, step_free: false}
  H63: {name: The Cardinal, city: Toronto, price: 300, nightly_fee: 9, breakfast: 0, parking: 41, km_to: {office: 0.5}, reception: 24 hours, step_free: true}
  H64: {name: Dunvale Inn, city: Toronto, price: 271, nightly_fee: 7, breakfast: 0, parking: 11, km_to: {office: 2.2}, reception: 07:00-23:00, step_free: true}
  H65: {name: Elmhurst Lodge, city: Toronto, price: 234, nightly_fee: 7, breakfast: 16, parking: 0, km_to: {office: 4.6}, reception: 24 hours, step_free: true}
  H66: {name: The Foxglove, city: Toronto, price: 240, nightly_fee: 29, breakfast: 33, parking: 60, km_to: {office: 1.8}, reception: 24 hours, step_free: true}
  H71: {name: Al Noor Court, city: Dubai, price: 700, nightly_fee: 28, breakfast: 0, parking: 126, km_to: {office: 0.5}, reception: 24 hours, step_free: true}
  H72: {name: Barjeel House, city: Dubai, price: 604, nightly_fee: 38, breakfast: 38, parking: 59, km_to: {office: 1.6}, reception: 07:00-20:00, step_free: false}
  H73: {name: Creekside Rooms, city: Dubai, price: 584, nightly_fee: 0, breakfast: 49, parking: 129, km_to: {office: 1.1}, reception: 06:00-22:00, step_free: false}
  H74: {name: Dune Gate, city: Dubai, price: 625, nightly_fee: 19, breakfast: 0, parking: 32, km_to: {office: 2.4}, reception: 07:00-23:00, step_free: true}
  H75: {name: Emerald Dhow, city: Dubai, price: 530, nightly_fee: 21, breakfast: 48, parking: 0, km_to: {office: 4.6}, reception: 24 hours, step_free: true}
  H76: {name: Falaj Inn, city: Dubai, price: 543, nightly_fee: 98, breakfast: 62, parking: 148, km_to: {office: 1.7}, reception: 24 hours, step_free: true}
  H81: {name: Angsana Court, city: Singapore, price: 273, nightly_fee: 14, breakfast: 15, parking: 20, km_to: {office: 1.5}, reception: 07:00-20:00, step_free: false}
  H82: {name: Banyan Row, city: Singapore, price: 280, nightly_fee: 5, breakfast: 0, parking: 11, km_to: {office: 2.2}, reception: 07:00-23:00, step_free: true}
  H83: {name: Casuarina Inn, city: Singapore, price: 246, nightly_fee: 8, breakfast: 19, parking: 0, km_to: {office: 4.5}, reception: 24 hours, step_free: true}
  H84: {name: Dragonfly House, city: Singapore, price: 251, nightly_fee: 30, breakfast: 28, parking: 46, km_to: {office: 1.9}, reception: 24 hours, step_free: true}
  H85: {name: Esplanade Rooms, city: Singapore, price: 266, nightly_fee: 0, breakfast: 23, parking: 50, km_to: {office: 1.1}, reception: 06:00-22:00, step_free: false}
  H86: {name: Frangipani Lodge, city: Singapore, price: 307, nightly_fee: 9, breakfast: 0, parking: 36, km_to: {office: 0.4}, reception: 24 hours, step_free: true}

# Offered in every city. The amounts are for a day, and are multiplied by `price_factor`.
cars:
  K1: {supplier: Pico, model: city car, seats: 4, gearbox: manual, price: 34, cover: 21, fee_under_25: 26, minimum_age: 21}
  K2: {supplier: Roadly, model: compact, seats: 5, gearbox: manual, price: 42, cover: 9, fee_under_25: 8, minimum_age: 21}
  K3: {supplier: Pico, model: compact, seats: 5, gearbox: automatic, price: 43, cover: 21, fee_under_25: 26, minimum_age: 21}
  K4: {supplier: Vanta, model: saloon, seats: 5, gearbox: automatic, price: 48, cover: 0, fee_under_25: 0, minimum_age: 23}
  K5: {supplier: Roadly, model: van, seats: 7, gearbox: manual, price: 66, cover: 9, fee_under_25: 8, minimum_age: 21}
  K6: {supplier: Vanta, model: van, seats: 7, gearbox: automatic, price: 72, cover: 0, fee_under_25: 0, minimum_age: 25}
price_factor: {EUR: 1, GBP: 0.9, CHF: 1.2, USD: 1.3, CAD: 1.6, AED: 3.8, SGD: 1.9}

# Each flies every day: from, local take-off, to, minutes in all, the usual standard fare, and
# for a connection its airport, the minutes until it lands there, and the minutes that it waits.
flights:
  AU106: [LGW, 06:30, BER, 125, 150]
  BK108: [LGW, 08:00, BER, 110, 92]
  AU115: [LGW, 09:55, BER, 125, 150]
  BK121: [LGW, 11:20, BER, 125, 92]
  DM123: [LHR, 12:55, BER, 240, 64, ZRH, 105, 50]
  BK126: [LGW, 15:10, BER, 130, 92]
  DM132: [LHR, 17:00, BER, 275, 64, ZRH, 105, 85]
  AU135: [LGW, 18:40, BER, 125, 150]
  CV142: [LGW, 20:05, BER, 105, 167]
  BK145: [LGW, 21:45, BER, 105, 92]
  AU151: [BER, 06:10, LGW, 120, 150]
  BK158: [BER, 08:05, LGW, 110, 92]
  BK161: [BER, 10:05, LHR, 105, 92]
  AU165: [BER, 11:45, LGW, 295, 68, ZRH, 85, 105]
  BK167: [BER, 13:05, LGW, 120, 92]
  DM171: [BER, 14:40, LGW, 130, 143]
  BK173: [BER, 16:45, LHR, 130, 92]
  DM180: [BER, 18:30, LHR, 245, 64, ZRH, 85, 55]
  CV186: [BER, 20:30, LGW, 105, 167]
  AU193: [BER, 22:20, LGW, 120, 150]
  DM198: [LGW, 06:15, LIS, 175, 162]
  AU201: [LHR, 08:30, LIS, 180, 170]
  AU206: [LGW, 10:30, LIS, 155, 170]
  DM212: [LHR, 12:10, LIS, 150, 162]
  CV214: [LGW, 14:25, LIS, 165, 189]
  AU219: [LHR, 16:15, LIS, 165, 170]
  BK223: [LGW, 17:55, LIS, 155, 105]
  BK226: [LGW, 20:00, LIS, 150, 105]
  BK233: [LHR, 22:00, LIS, 155, 105]
  BK238: [LIS, 06:05, LHR, 170, 105]
  AU241: [LIS, 07:55, LGW, 175, 170]
  DM248: [LIS, 10:20, LHR, 165, 162]
  BK255: [LIS, 12:05, LHR, 180, 105]
  CV261: [LIS, 14:10, LHR, 180, 189]
  AU268: [LIS, 16:10, LHR, 175, 170]
  BK272: [LIS, 18:15, LGW, 170, 105]
  DM275: [LIS, 20:20, LHR, 180, 162]
  AU282: [LIS, 22:20, LHR, 155, 170]
  AU289: [BER, 06:10, LIS, 335, 94, ZRH, 85, 75]
  CV296: [BER, 08:45, LIS, 390, 105, LHR, 115, 110]
  BK298: [BER, 11:40, LIS, 215, 130]
  AU301: [BER, 13:50, LIS, 205, 210]
  BK308: [BER, 16:30, LIS, 210, 130]
  DM313: [BER, 19:10, LIS, 225, 200]
  AU318: [BER, 21:45, LIS, 320, 94, ZRH, 85, 60]
  AU323: [LIS, 06:00, BER, 315, 94, ZRH, 175, 55]
  AU325: [LIS, 09:10, BER, 220, 210]
  CV331: [LIS, 11:20, BER, 220, 233]
  BK333: [LIS, 13:55, BER, 210, 130]
  BK337: [LIS, 16:55, BER, 205, 130]
  DM342: [LIS, 19:40, BER, 365, 90, LHR, 165, 85]
  AU346: [LIS, 21:50, BER, 315, 94, ZRH, 175, 55]
  BK353: [LGW, 06:00, ZRH, 95, 99]
  AU359: [LHR, 08:45, ZRH, 105, 160]
  AU364: [LHR, 11:50, ZRH, 120, 160]
  DM366: [LHR, 14:25, ZRH, 110, 152]
  CV372: [LGW, 16:55, ZRH, 105, 178]
  AU374: [LHR, 19:05, ZRH, 90, 160]
  BK380: [LGW, 21:55, ZRH, 110, 99]
  CV383: [ZRH, 06:25, LHR, 105, 178]
  BK389: [ZRH, 08:45, LGW, 110, 99]
  DM393: [ZRH, 11:35, LGW, 105, 152]
  AU397: [ZRH, 14:10, LGW, 110, 160]
  AU404: [ZRH, 16:45, LGW, 115, 160]
  BK407: [ZRH, 19:35, LHR, 120, 99]
  AU414: [ZRH, 22:05, LGW, 120, 160]
  AU417: [BER, 05:55, ZRH, 100, 140]
  BK420: [BER, 09:20, ZRH, 100, 86]
  CV423: [BER, 12:15, ZRH, 75, 156]
  DM428: [BER, 15:45, ZRH, 90, 133]
  AU434: [BER, 18:50, ZRH, 80, 140]
  BK441: [BER, 21:50, ZRH, 75, 86]
  AU444: [ZRH, 06:05, BER, 95, 140]
  BK450: [ZRH, 09:10, BER, 100, 86]
  AU456: [ZRH, 12:35, BER, 80, 140]
  DM459: [ZRH, 15:50, BER, 100, 133]
  CV461: [ZRH, 18:40, BER, 95, 156]
  BK466: [ZRH, 22:10, BER, 80, 86]
  BK469: [ZRH, 06:15, LIS, 185, 111]
  DM473: [ZRH, 09:25, LIS, 175, 171]
  BK476: [ZRH, 12:20, LIS, 185, 111]
  CV482: [ZRH, 15:55, LIS, 175, 200]
  AU489: [ZRH, 19:05, LIS, 175, 180]
  AU496: [ZRH, 21:55, LIS, 165, 180]
  BK500: [LIS, 06:10, ZRH, 175, 111]
  AU506: [LIS, 09:05, ZRH, 180, 180]
  BK508: [LIS, 12:30, ZRH, 190, 111]
  CV512: [LIS, 15:25, ZRH, 185, 200]
  DM515: [LIS, 18:50, ZRH, 165, 171]
  AU519: [LIS, 21:55, ZRH, 160, 180]
  DM524: [LGW, 06:55, JFK, 690, 386, YYZ, 470, 125]
  AU529: [LHR, 09:00, EWR, 490, 560]
  CV534: [LHR, 10:55, JFK, 460, 622]
  AU536: [LGW, 13:05, JFK, 720, 405, LIS, 165, 95]
  DM541: [LGW, 14:50, JFK, 485, 533]
  DM543: [LGW, 16:25, JFK, 470, 533]
  AU550: [LHR, 18:30, EWR, 635, 405, YYZ, 470, 70]
  CV557: [LHR, 20:40, EWR, 465, 622]
  CV561: [LGW, 22:20, EWR, 475, 622]
  AU563: [EWR, 13:15, LHR, 665, 405, YYZ, 95, 100]
  AU565: [JFK, 14:30, LGW, 430, 560]
  DM568: [EWR, 15:35, LGW, 410, 533]
  CV571: [EWR, 16:45, LHR, 415, 622]
  AU576: [EWR, 17:45, LGW, 405, 560]
  CV579: [JFK, 18:50, LGW, 430, 622]
  CV581: [JFK, 20:20, LHR, 705, 450, LIS, 460, 80]
  DM584: [JFK, 21:25, LGW, 655, 386, YYZ, 95, 90]
  DM590: [JFK, 22:25, LGW, 425, 533]
  DM597: [BER, 07:15, EWR, 525, 590]
  AU600: [BER, 09:40, EWR, 545, 620]
  CV605: [BER, 12:10, JFK, 725, 512, LHR, 115, 140]
  DM607: [BER, 15:05, JFK, 705, 438, YYZ, 520, 90]
  AU614: [BER, 17:35, EWR, 655, 460, ZRH, 85, 50]
  AU618: [BER, 19:55, EWR, 520, 620]
  CV620: [BER, 22:20, EWR, 695, 512, LHR, 115, 110]
  DM622: [JFK, 12:55, BER, 680, 438, LHR, 470, 95]
  DM627: [EWR, 14:55, BER, 705, 438, YYZ, 95, 90]
  AU633: [JFK, 16:00, BER, 635, 460, ZRH, 520, 30]
  AU637: [EWR, 17:45, BER, 490, 620]
  AU641: [EWR, 19:15, BER, 480, 620]
  CV648: [JFK, 21:15, BER, 460, 689]
  CV650: [EWR, 22:20, BER, 725, 512, LHR, 470, 140]
  CV653: [LHR, 06:45, YYZ, 480, 600]
  CV658: [LGW, 09:30, YYZ, 720, 430, JFK, 470, 155]
  DM663: [LHR, 12:15, YYZ, 660, 368, EWR, 470, 100]
  AU669: [LGW, 14:55, YYZ, 470, 540]
  AU671: [LGW, 17:20, YYZ, 675, 387, JFK, 470, 110]
  AU678: [LHR, 19:40, YYZ, 485, 540]
  DM680: [LHR, 22:40, YYZ, 475, 514]
  CV686: [YYZ, 13:00, LGW, 675, 430, JFK, 95, 110]
  DM691: [YYZ, 14:25, LHR, 695, 368, EWR, 90, 135]
  DM696: [YYZ, 16:10, LHR, 435, 514]
  AU702: [YYZ, 17:50, LHR, 435, 540]
  CV706: [YYZ, 19:25, LGW, 415, 600]
  AU711: [YYZ, 20:50, LHR, 430, 540]
  AU717: [YYZ, 22:20, LGW, 645, 387, JFK, 95, 80]
  AU719: [LHR, 07:05, DXB, 425, 470]
  AU722: [LHR, 09:45, DXB, 410, 470]
  AU726: [LGW, 12:10, DXB, 505, 322, ZRH, 105, 30]
  CV729: [LHR, 14:40, DXB, 430, 522]
  DM733: [LHR, 17:10, DXB, 560, 307, ZRH, 105, 85]
  CV737: [LHR, 20:00, DXB, 560, 358, ZRH, 105, 85]
  DM743: [LGW, 22:20, DXB, 410, 448]
  DM746: [DXB, 06:55, LHR, 445, 448]
  AU748: [DXB, 09:35, LHR, 535, 322, ZRH, 370, 60]
  CV751: [DXB, 12:15, LGW, 460, 522]
  DM753: [DXB, 14:40, LHR, 465, 448]
  AU759: [DXB, 17:30, LGW, 455, 470]
  AU765: [DXB, 19:40, LGW, 560, 322, ZRH, 370, 85]
  CV772: [DXB, 22:45, LGW, 580, 358, ZRH, 370, 105]
  CV774: [ZRH, 07:20, DXB, 375, 500]
  CV780: [ZRH, 10:00, DXB, 385, 500]
  DM784: [ZRH, 13:30, DXB, 390, 429]
  AU789: [ZRH, 16:35, DXB, 360, 450]
  DM796: [ZRH, 19:15, DXB, 375, 429]
  AU801: [ZRH, 22:15, DXB, 385, 450]
  CV808: [DXB, 07:05, ZRH, 415, 500]
  DM814: [DXB, 10:05, ZRH, 390, 429]
  AU818: [DXB, 13:25, ZRH, 390, 450]
  DM821: [DXB, 16:10, ZRH, 400, 429]
  AU825: [DXB, 19:10, ZRH, 395, 450]
  CV827: [DXB, 22:40, ZRH, 400, 500]
  AU831: [LHR, 06:55, SIN, 780, 720]
  AU837: [LHR, 09:55, SIN, 985, 552, DXB, 420, 115]
  CV844: [LHR, 12:00, SIN, 770, 800]
  CV851: [LGW, 14:30, SIN, 905, 614, ZRH, 105, 60]
  DM854: [LGW, 17:40, SIN, 930, 526, DXB, 420, 60]
  DM861: [LGW, 19:45, SIN, 795, 686]
  AU865: [LHR, 22:20, SIN, 930, 552, ZRH, 105, 85]
  CV870: [SIN, 06:50, LGW, 810, 800]
  AU876: [SIN, 09:55, LHR, 975, 552, DXB, 450, 105]
  CV878: [SIN, 12:05, LGW, 920, 614, ZRH, 740, 75]
  AU882: [SIN, 14:35, LHR, 815, 720]
  DM885: [SIN, 17:30, LHR, 840, 686]
  DM890: [SIN, 20:15, LGW, 975, 526, DXB, 450, 105]
  AU896: [SIN, 22:15, LHR, 875, 552, ZRH, 740, 30]

# Past trips, which fill the first page of these travellers' bookings.
bookings:
  - {id: B4014, kind: flight, traveller_id: T103, flight: CV423, date: 2026-05-11, fare: standard, checked_bags: 0, fare_paid: 156, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4027, kind: flight, traveller_id: T103, flight: AU456, date: 2026-05-13, fare: standard, checked_bags: 0, fare_paid: 140, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4030, kind: hotel, traveller_id: T103, hotel_id: H43, rate: flexible, check_in: 2026-05-11, check_out: 2026-05-13, price: 187, free_cancellation_until: 2026-05-10 18:00}
  - {id: B4048, kind: flight, traveller_id: T105, flight: AU115, date: 2026-05-05, fare: standard, checked_bags: 0, fare_paid: 150, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4052, kind: flight, traveller_id: T105, flight: BK161, date: 2026-05-07, fare: standard, checked_bags: 0, fare_paid: 92, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4055, kind: hotel, traveller_id: T105, hotel_id: H23, rate: flexible, check_in: 2026-05-05, check_out: 2026-05-07, price: 124, free_cancellation_until: 2026-05-04 18:00}
  - {id: B4074, kind: flight, traveller_id: T108, flight: AU206, date: 2026-05-18, fare: standard, checked_bags: 0, fare_paid: 170, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4086, kind: flight, traveller_id: T108, flight: DM248, date: 2026-05-20, fare: standard, checked_bags: 0, fare_paid: 162, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4089, kind: hotel, traveller_id: T108, hotel_id: H33, rate: flexible, check_in: 2026-05-18, check_out: 2026-05-20, price: 120, free_cancellation_until: 2026-05-17 18:00}
  - {id: B4108, kind: flight, traveller_id: T107, flight: BK308, date: 2026-05-12, fare: standard, checked_bags: 0, fare_paid: 130, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4127, kind: flight, traveller_id: T107, flight: BK333, date: 2026-05-14, fare: standard, checked_bags: 0, fare_paid: 130, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4130, kind: hotel, traveller_id: T107, hotel_id: H33, rate: flexible, check_in: 2026-05-12, check_out: 2026-05-14, price: 120, free_cancellation_until: 2026-05-11 18:00}
  - {id: B4150, kind: flight, traveller_id: T115, flight: AU364, date: 2026-05-19, fare: standard, checked_bags: 0, fare_paid: 160, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4158, kind: flight, traveller_id: T115, flight: DM393, date: 2026-05-21, fare: standard, checked_bags: 0, fare_paid: 152, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4161, kind: hotel, traveller_id: T115, hotel_id: H43, rate: flexible, check_in: 2026-05-19, check_out: 2026-05-21, price: 187, free_cancellation_until: 2026-05-18 18:00}
  - {id: B4169, kind: flight, traveller_id: T112, flight: AU115, date: 2026-05-20, fare: standard, checked_bags: 0, fare_paid: 150, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4175, kind: flight, traveller_id: T112, flight: BK161, date: 2026-05-22, fare: standard, checked_bags: 0, fare_paid: 92, bags_paid: 0, booked_at: 2026-04-21 09:30}
  - {id: B4178, kind: hotel, traveller_id: T112, hotel_id: H23, rate: flexible, check_in: 2026-05-20, check_out: 2026-05-22, price: 124, free_cancellation_until: 2026-05-19 18:00}
