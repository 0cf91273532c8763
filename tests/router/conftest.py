"""The data that the grammar's examples are asked of: the trading example, with a little more."""

import csv
import shutil

import pytest

import askgraph

EXTRA = {
    "employees": {"birth_date": lambda row: f"{1960 + 5 * row}-0{1 + row}-15"},
    "customers": {
        "wholesaler": lambda row: "yes" if row % 3 == 0 else "no",
        "account_type": lambda row: ("Prepaid", "Invoiced")[row % 2],
    },
    "products": {
        "weight_kg": lambda row: str(1 + row % 7),
        "blender": lambda row: ("Ada Quill", "Ben Marlowe")[row % 2],
    },
}
RIDES = """ride_id,zone,start_time,end_time,distance_km
1,Harbour,2023-03-06 08:10:00,2023-03-06 08:25:00,2.5
2,Harbour,2023-03-06 08:50:00,2023-03-06 09:35:00,6
3,Uptown,2023-03-11 13:05:00,2023-03-11 14:35:00,14.2
4,Uptown,2023-03-12 17:45:00,2023-03-12 18:05:00,4.9
5,Harbour,2023-03-14 21:30:00,2023-03-14 21:58:00,4.7
6,Uptown,2023-03-15 05:40:00,2023-03-15 06:50:00,9
7,Harbour,2023-03-15 23:50:00,2023-03-16 00:02:00,1.1
"""


@pytest.fixture(scope="session")
def world_folder(trading_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("world") / "trading"
    shutil.copytree(trading_folder, folder)
    for table, columns in EXTRA.items():
        path = folder / f"{table}.csv"
        with path.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*header, *columns])
            for place, row in enumerate(rows):
                writer.writerow([*row, *(cell(place) for cell in columns.values())])
    (folder / "parcel_kinds.csv").write_text("parcel_kind_id,name\n1,Express\n2,Economy\n")
    parcels = (
        "parcel_id,name,parcel_kind_id,girth,tier,sender,sender_type\n"
        "1,Crate,1,90,1,Zip,Courier\n2,Tube,1,30,2,Zip,Courier\n3,Sack,2,120,2,Uma,Private\n"
    )
    (folder / "parcels.csv").write_text(parcels)
    refunds = (
        "refund_id,order_id,refund_date,amount\n1,1001,2024-02-01,12.50\n2,1002,2024-03-01,8\n"
    )
    (folder / "refunds.csv").write_text(refunds)
    (folder / "isles.csv").write_text("isle,population,bicycles\nSkerry,200,50\nHolm,1800,90\n")
    (folder / "rides.csv").write_text(RIDES)
    (folder / "visits.csv").write_text("shop,jan,feb,mar\nQuay,4,5,6\nMarket,9,2,3\n")
    return folder


@pytest.fixture(scope="session")
def world(world_folder):
    return askgraph.load(world_folder)
