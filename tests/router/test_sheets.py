"""Single sheets with no model, where one row is not always one of the things asked about."""

from datetime import date

import pytest

import askgraph

TODAY = date(2025, 6, 15)
SHEETS = {
    "orders": """\
Order ID,Order Date,Ship Date,Customer,Region,Product,Quantity,Unit Price,Sales,Profit
A-1,2025-03-01,2025-03-03,Ida,North,Kettle,2,30,60,10
A-1,2025-03-01,2025-03-03,Ida,North,Toaster,1,50,50,-5
A-2,2025-03-03,2025-03-10,Jon,South,Kettle,3,30,90,20
A-3,2025-03-09,2025-03-10,Ida,North,Kettle,1,30,30,16
A-4,2025-04-07,2025-04-19,Kai,South,Toaster,2,50,100,0
""",
    "expenses": """\
Date,Employee,Category,Amount,Approved,Notes
2025-01-05,Ida,Travel,400,Y,client lunch
2025-01-09,Ida,Meals,300,N,
2025-02-01,Jon,Travel,600,Y,conference
2025-02-03,Kai,Meals,20,,team lunch
""",
    "staff": """\
Staff ID,Full Name,Job Title,Gender,Country,Salary,Manager,Exit Date
1,Ida Roos,Director,Female,United States,90,,
2,Jon Sato,Manager,Male,United States,70,Ida Roos,2025-01-31
3,Kai Teo,Manager,Male,Chile,60,Ida Roos,2025-12-31
4,Lia Ulm,Manager,Female,Chile,75,Jon Sato,
5,Mo Vidal,Clerk,Male,Chile,40,Jon Sato,
""",
    "readings": """\
station,date,temp_max,temp_min,rainfall_mm,snow
Alto,2025-03-01,20,8,9,0
Alto,2025-03-02,14,-2,9,5
Baja,2025-03-01,25,12,12,3
Baja,2025-04-02,18,3,0,3
""",
    "inventory": """\
SKU,Item,Depot,Qty On Hand,Unit Cost
K-1,Hammer,Reno,5,9
K-2,Hammer,Tulsa,40,9
K-3,Rope,Reno,7,2
""",
    "countries": """\
country,continent,year,population
Kenya,Africa,2010,40
Kenya,Africa,2020,52
Ghana,Africa,2010,25
Ghana,Africa,2020,32
Peru,Americas,2010,29
Peru,Americas,2020,33
""",
    "listings": """\
id,street,type,bedrooms,sqft,price,sold_date,end_date
1,Oak,House,3,1000,500,2025-01-01,
2,Oak,Condo,3,400,100,,
3,Elm,House,2,600,400,,2025-02-01
""",
    "matches": "home_team,away_team,crowd\nOwls,Rams,5\nRams,Owls,7\nRams,Bees,9\n",
    "sales": "Product,Region,Jan,Feb,Mar\nAnvil,East,5,7,4\nBolt,East,1,2,8\nClamp,West,3,3,6\n",
    "invoices": """\
Invoice No,Client,Issued,Total,Status
N-1,Orla,2024-05-01,100,paid
N-2,Orla,2024-06-01,250,overdue
N-3,Pim,2025-01-01,40,overdue
N-4,Pim,2024-02-01,7,issued
""",
    "purchase_orders": """\
PO Number,PO Date,Due Date,Vendor,PO Amount,Refund Amount,Status
PO-1,2025-05-02,2025-06-01,Quill,100,,Open
PO-2,2025-04-02,2025-05-01,Quill,250,20,Cancelled
PO-3,2025-05-09,2025-07-01,Reed,40,5,Open
""",
    "deals": """\
Deal,Owner,Stage,Amount,Close Date,Demo Date
Apex,Ida,Closed Won,500,2025-01-10,2024-12-01
Birch,Ida,Closed Lost,300,2025-02-10,
Crest,Jon,Closed Won,200,2024-03-10,2024-02-01
""",
    "gifts": """\
Gift ID,Donor Name,Donor Type,Amount,Date
1,Oakco,Business,900,2024-01-05
2,Oakco,Business,100,2025-01-05
3,Pia Quist,Individual,50,2025-02-05
""",
    "vans": "Van,Year,Status,Energy kWh\nAda,2016,In Service,5\nBea,2019,In Repair,7\n"
    "Cy,2022,In Service,9\n",
    "runs": "Run No,Line,QC Result\n1,A,Fail\n2,A,Pass\n3,B,Fail\n",
    "hires": "hire_id,hire_date,fare\n1,2025-05-02,4\n2,2024-05-02,6\n",
    "ticket_sales": "sale_id,channel,tickets_sold\n1,Online,30\n2,Online,10\n3,Desk,10\n",
    "drugs": "Drug,Price,Packs In Stock,Reorder Level\nAlva,5,90,40\nBorin,70,3,10\n",
    "bookings": "Booking No,Service,Amount\n1,Trim,5\n2,Trim,6\n3,Perm,90\n",
    "jobs": """\
Job No,Date Opened,Date Closed,Method,Site,Cost
1,2024-12-20,2025-01-05,Direct Debit,Mill,5
2,2025-01-10,2025-02-01,Cash,Quay,9
3,2025-02-10,,Direct Debit,Mill,1
4,2025-03-10,,Direct Debit,Mill,1
""",
    "order_list": "Order No,Region,Order Total\n1,North,5\n2,North,7\n3,South,1\n",
}
ANSWERS = {
    "purchase_orders": {
        "how many open POs": [(2,)],
        "number of POs per vendor": [("Quill", 2), ("Reed", 1)],
        "how many purchase orders did we raise last month": [(2,)],
        "total PO amount, leaving out cancelled ones": [(140,)],
        "total refunds": [(25,)],
        "how many POs have a PO amount between 40 and 100 inclusive": [(2,)],
    },
    "deals": {
        "how many deals did we win": [(2,)],
        "average deal size for Ida": [(400,)],
        "total value of won deals": [(700,)],
        "how many demos were there in 2024": [(2,)],
        "how many rows are there": [(3,)],
        "top 2 deals by amount, with the amounts": [("Apex", 500), ("Birch", 300)],
    },
    "gifts": {
        "which businesses gave in 2025": [("Oakco",)],
        "total amount for everything except Oakco": [(50,)],
        "gifts in 2025 - how many?": [(2,)],
    },
    "vans": {
        "how many vans are in repair": [(1,)],
        "how many vans are 2019 or older": [(2,)],
        "how many vans are 2022 or newer": [(1,)],
        "total energy kWh": [(21,)],
    },
    "runs": {"how many runs failed": [(2,)]},
    "hires": {"how many hires last month": [(1,)], "total fares 2024": [(6,)]},
    "ticket_sales": {
        "how many tickets were sold": [(50,)],
        "on average, how many tickets do we sell per channel": [(25,)],
        "tickets sold by channel": [("Desk", 10), ("Online", 40)],
    },
    "drugs": {"which drugs are below their reorder level": [("Borin",)]},
    "bookings": {
        "what is the most booked service": [("Trim", 2)],
        "Trim booking numbers": [(1,), (2,)],
    },
    "jobs": {"how many jobs in 2025": [(3,)], "how many direct debit jobs": [(3,)]},
    "order_list": {"order total by region": [("North", 12), ("South", 1)]},
    "orders": {
        "how many orders are there": [(4,)],
        "How many orders are there?": [(4,)],
        "For each region, how many orders are there?": [("North", 2), ("South", 2)],
        "how many kettles did we sell": [(6,)],
        "how many orders of kettles are there": [(3,)],
        "how many units of Toaster were sold": [(3,)],
        "customers with sales over 120": [("Ida",)],
        "which customers have an order with sales over 80": [("Ida",), ("Jon",), ("Kai",)],
        "the region with the highest profit": [("North", 21)],
        "how many orders have a negative profit": [(0,)],
        "how many order lines have a negative profit": [(1,)],
        "how many orders shipped within 2 days": [(2,)],
        "how many orders shipped in more than 7 days": [(1,)],
        "how many orders were placed on a weekend": [(2,)],
        "how many orders were placed on Mondays": [(2,)],
        "how many orders were placed in the month of March 2025": [(3,)],
        "total sales by customer, top 2": [("Ida", 140), ("Kai", 100)],
        "Ida has how many orders?": [(2,)],
        "how many orders were placed in the first week of March 2025": [(2,)],
        "how many orders are older than 98 days": [(2,)],
    },
    "expenses": {
        "which employees spent more than 650": [("Ida",)],
        "who spent the most": [("Ida", 700)],
        "spend by category": [("Meals", 320), ("Travel", 1000)],
        "what is our spending": [(1320,)],
        "how many unapproved expenses are there": [(1,)],
        "how many expenses mention lunch": [(2,)],
        "for each category, how many are there": [("Meals", 2), ("Travel", 2)],
    },
    "staff": {
        "how many staff are in the US": [(2,)],
        "number of male and female staff": [("Female", 2), ("Male", 3)],
        "which staff have left": [("Jon Sato",)],
        "who reports to Jon Sato": [("Lia Ulm",), ("Mo Vidal",)],
        "top 2 staff sorted by salary": [("Ida Roos", 90), ("Lia Ulm", 75)],
        "second highest salary": [(75,)],
        "lowest paid woman": [("Lia Ulm", 75)],
        "who earns less than the country average": [("Jon Sato",), ("Mo Vidal",)],
        "how many staff have a salary of 60-70": [(2,)],
        "difference between male and female total salary": [(5,)],
        "which countries have a staff member who is Female and a staff member with a salary "
        "under 72": [("Chile",), ("United States",)],
    },
    "readings": {
        "what was the highest temperature in March": [(25,)],
        "lowest temperature in Baja": [(3,)],
        "which station had the highest temperature": [("Baja", 25)],
        "which station had the most rainfall": [("Alto", 18)],
    },
    "inventory": {
        "how many hammers do we have": [(45,)],
        "how much Rope do we have": [(7,)],
        "which depot has the most stock": [("Tulsa", 40)],
    },
    "countries": {
        "How many countries are there?": [(3,)],
        "list the countries in Africa": [("Ghana",), ("Kenya",)],
        "total population of Africa in 2020": [(84,)],
        "total population by year": [(2010, 94), (2020, 117)],
    },
    "listings": {
        "how many 3 bedroom houses are there": [(1,)],
        "average price per sqft": [(0.5,)],
        "how many listings are unsold": [(2,)],
    },
    "matches": {"how many matches have the home team Rams": [(2,)]},
    "sales": {
        "total sales in March": [(18,)],
        "which products start with A": [("Anvil",)],
        "sales in February by region": [("East", 9), ("West", 3)],
        "which products have more sales in March than in January": [("Bolt",), ("Clamp",)],
    },
    "invoices": {
        "total of overdue invoices": [(290,)],
        "how many invoices were paid": [(1,)],
        "how many unpaid invoices are there": [(3,)],
    },
}
REFUSALS = [
    ("staff", "top 2 staff by salary, with the counts", "ambiguous"),
    ("staff", "top 2 staff by salary, with the totals", "unsupported"),
    ("purchase_orders", "how many refunds", "unsupported"),
    ("purchase_orders", "number of refunds per vendor", "unsupported"),
    ("expenses", "which employees spent within 2 days", "unsupported"),
    ("expenses", "what did Ida spend the most on", "unsupported"),
    ("staff", "how many managers are there", "ambiguous"),
    ("listings", "most expensive street", "ambiguous"),
    ("listings", "how many listings do we currently have", "unsupported"),
    ("matches", "how many matches did Owls play", "ambiguous"),
    ("staff", "what is the salry of Ida Roos", "unknown_term"),
    ("sales", "total sales", "unsupported"),
    ("invoices", "total invoices", "ambiguous"),
]


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")
    for name, text in SHEETS.items():
        (folder / f"{name}.csv").write_text(text)
    return {name: askgraph.load(folder / f"{name}.csv") for name in SHEETS}


@pytest.mark.parametrize(("sheet", "question"), [(s, q) for s in ANSWERS for q in ANSWERS[s]])
def test_is_answered(sheets, sheet, question):
    reply = sheets[sheet].ask(question, today=TODAY)
    assert sorted(reply.rows) == ANSWERS[sheet][question], reply.reading or reply.text
    assert sheets[sheet].ask(reply.reading, today=TODAY).plan == reply.plan


@pytest.mark.parametrize(("sheet", "question", "code"), REFUSALS)
def test_is_refused(sheets, sheet, question, code):
    reply = sheets[sheet].ask(question, today=TODAY)
    assert reply.refusal and reply.refusal.code == code, reply.reading


def test_a_follow_up_does_not_list_what_it_asks_to_add_or_rank(sheets):
    def after(first, question):
        return sheets["jobs"].ask(question, context=sheets["jobs"].ask(first).context)

    assert after("How many jobs are at Mill?", "what's their combined cost?").rows == ((7,),)
    reply = after("Which site has the highest total cost?", "and which method?")
    assert reply.plan == sheets["jobs"].ask("Which method has the highest total cost?").plan


def test_a_month_that_a_sheet_lacks_is_not_read_as_another_tables_date(tmp_path):
    (tmp_path / "shops.csv").write_text("shop_id,name\n1,Alder\n2,Birch\n")
    (tmp_path / "footfall.csv").write_text(
        "shop_id,Jan,Feb,Apr,Jun,Jul,Aug,Sep\n1,5,6,7,8,9,4,3\n2,9,8,7,6,5,4,2\n"
    )
    (tmp_path / "audits.csv").write_text("audit_id,shop_id,date\n1,1,2025-03-04\n2,1,2025-05-06\n")
    shops = askgraph.load(tmp_path)
    reply = shops.ask("Which shops have lower footfall in March than in July?", today=TODAY)
    assert reply.refusal, reply.reading
    assert shops.ask("How many audits were there in March?", today=TODAY).rows == ((1,),)
