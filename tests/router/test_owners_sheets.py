"""Questions about one sheet whose plainest reading by form is not the one that is meant."""

from datetime import date
from functools import cache

import pytest

import askgraph

SHEETS = {
    "cake_sales": "id,date,name,type,price\n"
    "1,2021-03-01,Eclair,choux,3\n1,2021-03-01,Eclair,choux,3\n2,2021-03-02,Torte,sponge,5\n"
    "3,2021-04-01,Torte,sponge,5\n4,2021-04-02,Puff,choux,1\n",
    "ferries": "port,year,month,passengers,price\n"
    "Oban,2022,11,10,4\nOban,2022,12,20,9\nOban,2023,11,5,7\nOban,2023,12,7,8\n"
    "Uig,2022,11,1,2\nUig,2022,12,2,2\nUig,2023,11,3,2\nUig,2023,12,4,2\n",
    "audits": "site,score,passed\nQuay,70,No\nMill,70,No\nPark,80,Yes\nYard,95,Yes\n",
    "league": "season,week,home_team,away_team,home_goals,away_goals\n"
    "2024,1,Otters,Herons,2,1\n2024,2,Herons,Voles,0,3\n2024,3,Voles,Otters,1,4\n"
    "2025,1,Herons,Otters,2,2\n2025,2,Otters,Voles,3,0\n",
    "ailments": "disease,town,year,count,population\n"
    + "".join(
        f"{disease},{town},{year},{count},{people + year}\n"
        for disease, count in (("Mumps", 1), ("Croup", 20))
        for town, people in (("Oban", 6000), ("Uig", 100))
        for year in (2020, 2021)
    ).replace("Mumps,Uig,2021,1,", "Mumps,Uig,2021,9,"),
    "crashes": "start_date,end_date,driver_injury,is_first_driver,cost\n"
    "2024-01-30,2024-02-02,Yes,No,5\n2024-02-27,2024-03-01,No,Yes,7\n"
    "2024-02-28,2024-03-02,No,No,9\n",
    "loans": "issue_month,balance,installment\nJan-2024,10,2\nFeb-2024,20,3\nFeb-2024,5,4\n",
    "tea_imports": "country,member,year,value\n"
    + "".join(
        f"{country},{size % 2},{year},{size * (year - 2019)}\n"
        for country, size in (("Peru", 1), ("Chad", 2), ("Fiji", 5))
        for year in (2020, 2021, 2022)
    ),
    "swab_tests": "test_id,result,ward_day\n"
    + "".join(
        f"{'ab'[at % 2]},{'negative' if at % 4 else 'positive'},{at % 9}\n" for at in range(1300)
    ),
    "permits": "permit_number,animal_name,species,breed,weight\n"
    + "".join(
        f"P{at},{('Rex', 'Tib')[at % 2]},{('Dog', 'Cat')[at < 5]},Mix,{at or ''}\n"
        for at in range(25)
    ),
    "stays": "guest_rating,guest_type,tenure,pool,rebooked\n4,Solo,70,Yes,Yes\n5,Duo,3,No,Yes\n"
    "3,Solo,0,No,No\n",
    "leaks": "firm,date,people_affected\n"
    "Quay,2023-01-05,40\nQuay,2023-03-01,900\nMill,2024-01-01,7\n",
    "index": "date,high,low,close\n"
    + "".join(f"2024-01-{day:02},{day + 2},{day},{day + 1}\n" for day in range(1, 15)),
    "medals": "Rank,Nation,Gold,Silver\n1,Peru,5,2\n2,Chad,3,1\n3,Fiji,1,1\nTotal,Total,9,4\n",
    "salaries": "title,current_salary\nCook,30\nCook,30\nClerk,40\n",
    "adverts": "campaign_id,date,spend,currency\n"
    "7,2025-01-01,5,USD\n7,2025-01-02,40,USD\n8,2025-01-01,2,USD\n8,2025-01-02,1,USD\n",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")

    @cache
    def load(sheet):
        (folder / f"{sheet}.csv").write_text(SHEETS[sheet])
        return askgraph.load(folder / f"{sheet}.csv")

    def reply(sheet, question):
        found = load(sheet).ask(question, today=date(2025, 6, 15))
        assert not found.rows or load(sheet).ask(found.reading).plan == found.plan
        return found

    return reply


@pytest.mark.parametrize(
    ("sheet", "question", "rows"),
    [
        ("cake_sales", "revenue in March", ["11"]),
        ("cake_sales", "top 2 cakes by revenue", ["Eclair 6", "Torte 10"]),
        ("cake_sales", "how many cakes did we sell in March", ["3"]),
        ("cake_sales", "revenue by cake type", ["choux 7", "sponge 10"]),
        ("cake_sales", "revenue from choux cakes", ["7"]),
        ("cake_sales", "lowest revenue in one day in March", ["2021-03-02 5"]),
        ("cake_sales", "which day did we make the most money", ["2021-03-01 6"]),
        ("permits", "how much heavier is the average dog than the average cat", ["12"]),
        ("permits", "most weight in any cat animal", ["4"]),
        ("ferries", "total passengers in December 2022", ["22"]),
        ("ferries", "total passengers by month in 2023", ["11 8", "12 11"]),
        ("ferries", "first year that Oban's price went over 7", ["2022 9"]),
        ("audits", "number of scores under 85", ["3"]),
        ("audits", "number of different scores under 85", ["2"]),
        ("league", "how many home goals have the Otters scored", ["5"]),
        ("league", "how many goals did the Voles concede", ["7"]),
        ("league", "who did the Otters host in week 2 of the 2025 season", ["Voles"]),
        ("league", "which teams scored 4 or more in a game", ["Otters"]),
        ("league", "Otters goals scored per game in the 2024 season", ["3"]),
        ("ailments", "top 1 town for mumps", ["Uig 10"]),
        ("ailments", "total croup cases in 2020", ["40"]),
        ("ailments", "last year with any mumps cases", ["2021"]),
        ("loans", "total balance of loans issued in February 2024", ["25"]),
        ("tea_imports", "total imports by year", ["2020 8", "2021 16", "2022 24"]),
        ("tea_imports", "how much did Chad import in 2021", ["4"]),
        ("tea_imports", "Peru vs Fiji in 2022", ["Fiji 15", "Peru 3"]),
        ("tea_imports", "how many times bigger was Fiji than Chad in 2022", ["2.5"]),
        ("swab_tests", "how many tests were positive", ["325"]),
        ("permits", "what percent of the animals are cats", ["20"]),
        ("permits", "how many animals are called Tib", ["12"]),
        ("permits", "how many animals are missing a weight", ["1"]),
        ("leaks", "top 1 firm by leaks in 2023", ["Quay 2"]),
        ("leaks", "how many leaks over 30", ["2"]),
        ("index", "what was the low in January 2024", ["1"]),
        ("index", "how many days did it close above 13", ["2"]),
        ("stays", "how many stays without a pool that rebooked", ["1"]),
        ("salaries", "best paid title", ["Clerk 40"]),
        ("medals", "which nations have more gold than Chad", ["Peru"]),
        ("crashes", "how many crashes ended in March 2024", ["2"]),
        ("salaries", "max salary", ["40"]),
        ("adverts", "spend per campaign", ["7 45", "8 3"]),
        ("adverts", "days when we spent more than $30", ["2025-01-02"]),
    ],
)
def test_it_gives_these_rows(ask, sheet, question, rows):
    reply = ask(sheet, question)
    assert sorted(" ".join(map(str, row)) for row in reply.rows) == rows, reply.text


@pytest.mark.parametrize(
    ("sheet", "question"),
    [
        ("ferries", "total passengers in December"),
        ("ferries", "total passengers on 5 December 2022"),
        ("ferries", "total passengers by weekday"),
        ("ferries", "total passengers in 2022 before 2021"),
        ("ailments", "total population in 2020"),
        ("ailments", "worst year for mumps"),
        ("tea_imports", "total value for members and non-members"),
        ("swab_tests", "how many positives had we seen by ward day 5"),
        ("stays", "how many guests"),
        ("stays", "how many stays have a tenure under a year"),
        ("crashes", "average cost of drivers"),
        ("loans", "average monthly installment"),
        ("adverts", "days when we spent more than 30 euros"),
    ],
)
def test_it_is_refused(ask, sheet, question):
    assert ask(sheet, question).status == "refused"
