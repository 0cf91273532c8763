"""Rules for the clock and the calendar: hours, days of the week, and how long things take."""
