"""Small made-up tables in the shapes that publishers and programs give them."""

import numpy as np
import pytest

from explorer.engine.readers import Pasted, describe, load

GAP = np.nan
MONTHS = "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec"
TWELVE = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]


def cells(values, separator=","):
    return separator.join(map(str, values))


# The text, its sentence, its names, and the first channel of the first series.
SHAPES = {
    "FRED": (
        "observation_date,DGS10,DGS2\n2024-01-12,3.96,4.14\n2024-01-15,.,.\n2024-01-16,4.07,4.22\n",
        "2 series, 2024-01-12 to 2024-01-16, 2 gaps",
        ["DGS10", "DGS2"],
        [3.96, GAP, 4.07],
    ),
    "OECD": (
        '"LOCATION","INDICATOR","MEASURE","FREQUENCY","TIME","Value","Flag Codes"\n'
        '"AUS","HUR","PC_LF","Q","2019-Q4",5.1,\n"AUS","HUR","PC_LF","Q","2020-Q1",5.2,"B"\n'
        '"AUT","HUR","PC_LF","Q","2019-Q4",4.3,\n"AUT","HUR","PC_LF","Q","2020-Q1",4.6,"E"\n',
        "2 series, 2019 Q4 to 2020 Q1",
        ["AUS", "AUT"],
        [5.1, 5.2],
    ),
    "OECD.Stat": (
        "COU,Country,TIME,Time,PowerCode Code,Reference Period,Value,Flags\n"
        "AUS,Australia,2019,2019,0,,5.1,\nAUS,Australia,2020,2020,0,,6.5,\n"
        "AUT,Austria,2019,2019,0,,4.5,\nAUT,Austria,2020,2020,0,,5.4,Break\n",
        '2 series, 2019 to 2020, "Time" kept apart from the values',
        ["Australia", "Austria"],
        [5.1, 6.5],
    ),
    "SDMX": (
        "DATAFLOW,LAST UPDATE,freq,sex,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG\n"
        + "".join(
            f"ESTAT:X(1.0),12/12/24 23:00:00,M,{sex},{geo},2020-0{month},{month}.5,{'p' * (month == 2)}\n"
            for sex in "FM"
            for geo in ("AT", "NA")
            for month in (1, 2)
        ),
        "4 series, 2020-01 to 2020-02",
        ["F / AT", "F / NA", "M / AT", "M / NA"],
        [1.5, 2.5],
    ),
    "World Bank DataBank": (
        "Series Name,Country Name,1990 [YR1990],2000 [YR2000],2010 [YR2010]\nGDP,Chad,1,..,3\nGDP,Peru,4,5,6\n"
        ",,,,\nData from database: World Development Indicators,,,,\nLast Updated: 12/16/2024,,,,\n",
        "2 series, 1990 to 2010, 1 gap",
        ["Chad", "Peru"],
        [1, GAP, 3],
    ),
    "FAO": (
        "Area Code,Area,Y1961,Y1961F,Y1962,Y1962F,Y1963,Y1963F\n2,Chad,7,A,8,E,9,A\n3,Peru,1,A,2,A,1,A\n",
        "2 series, 1961 to 1963",
        ["Chad", "Peru"],
        [7, 8, 9],
    ),
    "BLS": (
        "series_id\tyear\tperiod\t value\tfootnote_codes\nLNS1\t2019\tM12\t 3.6\t\nLNS1\t2020\tM01\t 3.5\tP\n"
        "LNS2\t2019\tM12\t 6.1\t\nLNS2\t2020\tM01\t 6.3\tP\n",
        "2 series, 2019-12 to 2020-01",
        ["LNS1", "LNS2"],
        [3.6, 3.5],
    ),
    "ONS": (
        "Title,Jobs,Pay,Rent\nCDID,AB12,CD34,EF56\nPreUnit,,,\nUnit,k,£,%\n"
        "Release Date,14-01-2025,14-01-2025,15-01-2025\nImportant notes,,,\n2019,5,6,7\n"
        "2019 Q1,1,2,3\n2019 Q2,3,4,2\n2019 Q3,5,6,1\n2019 Q4,7,8,1\n",
        '3 series, 2019 Q1 to 2019 Q4, 1 row like "2019" left out',
        ["Jobs", "Pay", "Rent"],
        [1, 3, 5, 7],
    ),
    "Google Trends": (
        "Category: All categories\n\nWeek,tea: (Worldwide),coffee: (Worldwide)\n"
        "2020-01-05,<1,80\n2020-01-12,2,85\n2020-01-19,3,100\n",
        "2 series, 2020-01-05 to 2020-01-19, 1 value like <1 read as half the limit",
        ["tea: (Worldwide)", "coffee: (Worldwide)"],
        [0.5, 2, 3],
    ),
    "Investing.com": (
        '"Date","Price","Open","Vol.","Change %"\n"01/16/2024","4,765.98","4,772.35","1.2M","-0.37%"\n'
        '"01/12/2024","4,783.83","4,791.18","950.1K","0.08%"\n',
        "4 series, 2024-01-12 to 2024-01-16",
        ["Price", "Open", "Vol.", "Change %"],
        [4783.83, 4765.98],
    ),
    "tickers under Close": (
        "Price,Close,Close,Open,Open\nTicker,AA,BB,AA,BB\nDate,,,,\n2020-01-02,1,2,3,4\n2020-01-03,5,6,7,8\n",
        '2 series, 2020-01-02 to 2020-01-03, values from "Close"',
        ["AA", "BB"],
        [1, 5],
    ),
    "quotes with the name last": (
        "date,open,high,close,volume,Name\n2013-02-08,1,2,3,40,AAL\n2013-02-11,2,3,4,50,AAL\n"
        "2013-02-08,5,6,7,10,T\n2013-02-11,6,7,8,20,T\n",
        '2 series, 2013-02-08 to 2013-02-11, values from "close"',
        ["AAL", "T"],
        [3, 4],
    ),
    "year by month": (
        f"Land-Ocean: Global Means\nYear,{MONTHS},J-D,DJF\n1880,{cells(TWELVE)},4.3,***\n"
        f"1881,{cells(TWELVE[::-1])},4.3,2\n1882,{cells(TWELVE[:3] + ['***'] * 9)},***,1\n",
        '3 series, Jan to Dec, "J-D", "DJF" kept apart from the values',
        ["1880", "1881", "1882"],
        TWELVE,
    ),
    "year by month without headings": (
        f" 1948 1950\n 1948  {cells(TWELVE, '  ')}\n 1949  {cells(TWELVE[::-1], '  ')}\n"
        f" 1950  {cells(TWELVE[:2] + [-99.99] * 10, '  ')}\n  -99.99\n  Index from the laboratory\n",
        "3 series of 2 to 12 values, 1 row above the table left out, -99.99 read as missing",
        ["1948", "1949", "1950"],
        TWELVE,
    ),
    "a year from October": (
        "site,Oct,Nov,Dec,Jan,Feb\na,1,2,3,4,5\nb,5,3,2,1,1\n",
        "2 series, Oct to Feb",
        ["a", "b"],
        [1, 2, 3, 4, 5],
    ),
    "year and month columns": (
        "# Monthly means\n# Contact: the laboratory\nyear,month,decimal date,north,south\n"
        "1958,11,1958.87,313.3,-99.99\n1958,12,1958.95,314.7,312.5\n1959,1,1959.04,315.6,313.5\n",
        '2 series, 1958-11 to 1959-01, "decimal date" kept apart from the values, -99.99 read as missing',
        ["north", "south"],
        [313.3, 314.7, 315.6],
    ),
    "year, month, day and hour": (
        "No,year,month,day,hour,PM10,SO2,wd\n1,2013,3,1,22,4,7,NW\n2,2013,3,1,23,8,NA,N\n3,2013,3,2,0,7,5,N\n",
        '2 series, 2013-03-01 22:00 to 2013-03-02 00:00, 1 gap, "No" kept apart from the values',
        ["PM10", "SO2"],
        [4, 8, 7],
    ),
    "date and time columns": (
        "Date;Time;CO;NOx;;\n13/03/2004;23.00.00;2,6;166;;\n14/03/2004;00.00.00;2;103;;\n"
        "14/03/2004;01.00.00;2,2;131;;\n;;;;;\n",
        "2 series, 2004-03-13 23:00 to 2004-03-14 01:00",
        ["CO", "NOx"],
        [2.6, 2, 2.2],
    ),
    "a small table above the table": (
        "latitude,longitude,elevation,timezone\n52.5,13.4,38.0,GMT\n\ntime,rain (mm),wind (km/h)\n"
        "2024-01-01T00:00,0.1,12\n2024-01-01T01:00,0.4,14\n2024-01-01T02:00,0,11\n",
        "2 series, 2024-01-01 00:00 to 2024-01-01 02:00",
        ["rain (mm)", "wind (km/h)"],
        [0.1, 0.4, 0],
    ),
    "logger with units": (
        "Logger,CR1000,1234\nTIMESTAMP,RECORD,T1,T2\nTS,RN,degC,degC\n"
        "2021-06-01 12:00:00,0,20.5,19\n2021-06-01 12:00:30,1,20.6,NAN\n2021-06-01 12:01:00,2,20.8,18\n",
        '2 series, 2021-06-01 12:00:00 to 2021-06-01 12:01:00, 1 gap, "RECORD" kept apart from the values',
        ["T1", "T2"],
        [20.5, 20.6, 20.8],
    ),
    "sensors on their own clocks": (
        "timestamp,sensor,value\n"
        + "".join(f"{1700000000 + 7 * step},s{step % 3},{step}\n" for step in range(9)),
        "3 series of 3 values, each on its own times",
        ["s0", "s1", "s2"],
        [0, 3, 6],
    ),
    "clocks put back": (
        "time,a,b\n2023-10-29T02:00:00+02:00,1,2\n2023-10-29T02:00:00+01:00,3,4\n2023-10-29T03:00:00+01:00,5,6\n",
        "2 series, 2023-10-29 02:00 to 2023-10-29 03:00, the hour that repeats when clocks go back kept twice "
        "on 2023-10-29",
        ["a", "b"],
        [1, 3, 5],
    ),
    "days with a zone": (
        "Date,a,b\n2020-03-06 00:00:00-05:00,1,2\n2020-03-09 00:00:00-04:00,3,4\n",
        "2 series, 2020-03-06 to 2020-03-09",
        ["a", "b"],
        [1, 3],
    ),
    "seconds": (
        "Time (s)\tLeft\tRight\n0,0\t1,5\t2\n0,5\t2,5\t3\n1,0\t0,25\t4\n",
        "2 series, 0 to 1",
        ["Left", "Right"],
        [1.5, 2.5, 0.25],
    ),
    "a day in each row": (
        "meter,date,00:00,06:00,12:00\nm1,2020-01-01,1,2,3\nm1,2020-01-02,3,1,2\nm2,2020-01-01,5,5,6\n",
        "3 series, 00:00 to 12:00",
        ["m1 / 2020-01-01", "m1 / 2020-01-02", "m2 / 2020-01-01"],
        [1, 2, 3],
    ),
    "R write.csv": (
        '"","X1990","X1991","X1992"\n"Chad",1,NA,3\n"NA",4,5,6\n',
        "2 series, 1990 to 1992, 1 gap",
        ["Chad", "NA"],
        [1, GAP, 3],
    ),
    "R write.table": (
        '"Murder" "Assault"\n"New York" 11.1 254\n"Ohio" 7.3 120\n"Utah" 3.2 120\n',
        "3 rows of 2 features",
        ["New York", "Ohio", "Utah"],
        [11.1, 254],
    ),
    "R row numbers beside a long table": (
        '"","weight","Time","Chick","Diet"\n"1",42,0,"1","1"\n"2",51,2,"1","1"\n"3",59,4,"1","1"\n'
        '"4",40,0,"2","1"\n"5",49,2,"2","1"\n"6",58,4,"2","1"\n"7",43,0,"3","2"\n"8",39,2,"3","2"\n',
        "3 series, 0 to 4",
        ["1", "2", "3"],
        [42, 51, 59],
    ),
    "pandas with its index": (
        ",0,1,2\n0,0.5,0.1,0.7\n1,0.2,0.9,0.3\n2,0.4,0.3,0.8\n",
        "3 series, 0 to 2",
        ["0", "1", "2"],
        [0.5, 0.1, 0.7],
    ),
    "pandas with its index and dates": (
        ",date,a,b\n0,2020-01-01,1,2\n1,2020-01-02,3,4\n",
        "2 series, 2020-01-01 to 2020-01-02",
        ["a", "b"],
        [1, 3],
    ),
    "NumPy savetxt": (
        "# t left right\n0.0e+00 1.5e+00 2.0e+00\n1.0e-01 -2.5e+00 3.0e+00\n2.0e-01 1.0e+00 3.0e+00\n",
        "2 series, 0 to 0.2",
        ["left", "right"],
        [1.5, -2.5, 1],
    ),
    "GEO": (
        '!Series_title\t"Heat"\n!Sample_taxid_ch1\t"9606"\t"9606"\t"9606"\n!series_matrix_table_begin\n'
        '"ID_REF"\t"GSM11"\t"GSM12"\t"GSM13"\n"1007_s_at"\t7.1\t7.4\tnull\n"1053_at"\t5\t6\t7\n'
        "!series_matrix_table_end\n",
        "2 rows of 3 features, 1 gap",
        ["1007_s_at", "1053_at"],
        [7.1, 7.4, GAP],
    ),
    "hours after treatment": (
        "gene\t0h\t30min\t2h\nabc1\t1\t2\t3\nxyz2\t3\t1\t2\n",
        "2 series, 0h to 2h",
        ["abc1", "xyz2"],
        [1, 2, 3],
    ),
    "numeric ids": (
        "RegionID,SizeRank,2020-01-31,2020-02-29,2020-03-31\n0102,0,5,6,7\n0394,1,8,9,7\n",
        '2 series, 2020-01-31 to 2020-03-31, "SizeRank" kept apart from the values',
        ["0102", "0394"],
        [5, 6, 7],
    ),
    "numeric ids and years": (
        "Plant,2001,2002,2003\n1001,5,6,7\n1002,8,9,7\n1003,1,2,1\n",
        "3 series, 2001 to 2003",
        ["1001", "1002", "1003"],
        [5, 6, 7],
    ),
    "numbers as headings of series": (
        "Year,305,101,207\n2001,5,6,7\n2002,8,9,7\n2003,1,2,1\n",
        "3 series, 2001 to 2003",
        ["305", "101", "207"],
        [5, 8, 1],
    ),
    "numeric keys": (
        "date,store,item,sales\n"
        + "".join(f"2013-01-0{d},{s},{i},{d * s + i}\n" for s in (1, 2) for i in (7, 8) for d in (1, 2, 3)),
        "4 series, 2013-01-01 to 2013-01-03",
        ["1 / 7", "1 / 8", "2 / 7", "2 / 8"],
        [8, 9, 10],
    ),
    "a panel with channels": (
        "country,continent,year,life,pop\nChad,Africa,1952,38.1,26\nChad,Africa,1957,39.9,28\n"
        "Mali,Africa,1952,33.7,38\nMali,Africa,1957,35.3,42\nPeru,Americas,1952,43.9,80\nPeru,Americas,1957,46,91\n",
        "3 series, 1952 to 1957, 2 channels (life, pop)",
        ["Chad", "Mali", "Peru"],
        [38.1, 39.9],
    ),
    "ids beside values, without times": (
        "id,value\n" + "".join(f"{name},{value}\n" for name in "ab" for value in TWELVE[:4]),
        "2 series, 1 to 4, time taken to run down the rows",
        ["a", "b"],
        TWELVE[:4],
    ),
    "merged years above quarters": (
        "Sales by region,,,,\n,2020,,2021,\nRegion,Q3,Q4,Q1,Q2\nNorth,1,2,3,4\nSouth,5,3,7,8\nTotal,6,5,10,12\n",
        '2 series, 2020 Q3 to 2021 Q2, the row "Total" left out',
        ["North", "South"],
        [1, 2, 3, 4],
    ),
    "merged years beside months": (
        "Year,Month,a,b\n2020,Nov,1,2\n,Dec,3,4\n2021,Jan,5,6\n,Feb,7,8\n",
        "2 series, 2020-11 to 2021-02",
        ["a", "b"],
        [1, 3, 5, 7],
    ),
    "merged names": (
        "Region,Year,Sales\nNorth,2020,1\n,2021,2\nSouth,2020,3\n,2021,4\n",
        "2 series, 2020 to 2021",
        ["North", "South"],
        [1, 2],
    ),
    "accounts": (
        'Item,Jan-24,Feb-24,Mar-24,Total\nRent,"$1,200.00","($300.50)",$ -   ,899.5\nPay,5%,6%,7%,18\n',
        '2 series, 2024-01 to 2024-03, "Total" kept apart from the values',
        ["Rent", "Pay"],
        [1200, -300.5, 0],
    ),
    "school years": (
        "school,2010-11,2011-12,2012-13\na,1,2,3\nb,3,1,2\n",
        "2 series, 2010-11 to 2012-13",
        ["a", "b"],
        [1, 2, 3],
    ),
    "German": (
        "Monat;Köln;Bonn\nDez 2020;1.234,5;2\nJan 2021;-3,0;4\nMär 2021;1.000;5\n",
        "2 series, 2020-12 to 2021-03",
        ["Köln", "Bonn"],
        [1234.5, -3, 1000],
    ),
    "t;a;b": ("t;a;b\n1;2,5;-3,0\n2;1,5;4\n", "2 series, 1 to 2", ["a", "b"], [2.5, 1.5]),
    "aligned, with holes": (
        "City        2001   2002   2003\nNew York     1.5           3.5\nBoston       4.0    5.0    6.0\n"
        "San Jose            1.0    2.0\n",
        "3 series, 2001 to 2003, 1 gap",
        ["New York", "Boston", "San Jose"],
        [1.5, GAP, 3.5],
    ),
    "Markdown": (
        "| name | 2001 | 2002 |\n|---|---:|---:|\n| a | 1 | 2 |\n| b | 4 | 3 |\n",
        "2 series, 2001 to 2002",
        ["a", "b"],
        [1, 2],
    ),
    "names that look like other things": (
        "name,t0,t1\n007,1,2\nNA,3,4\n007,5,6\n1e3,7,8\n",
        "4 series, t0 to t1",
        ["007", "NA", "007 (2)", "1e3"],
        [1, 2],
    ),
    "bare rows": ("1,2,3\n3,2,1\n0,0,0\n", "3 series of 3 values", ["1", "2", "3"], [1, 2, 3]),
    "bare named rows": ("A,1,2,3\nB,5,1,7\nC,2,9,4\n", "3 series of 3 values", list("ABC"), [1, 2, 3]),
    "bare rows of unequal length": (
        "1.5 2\n3 2 1 7\n4 4 5\n",
        "3 series of 2 to 4 values",
        list("123"),
        [1.5, 2],
    ),
    "bare dated rows": (
        "2020-01-01,1,2\n2020-01-02,3,4\n",
        "2 series, 2020-01-01 to 2020-01-02",
        ["1", "2"],
        [1, 3],
    ),
    "one value each": ("name,x\na,0\nb,10\nc,1\nd,11\n", "4 rows of 1 feature", list("abcd"), [0]),
    "features with a year": (
        "model,year,mpg,weight\nalpha,1970,18,3504\nbeta,1970,15,3693\ngamma,1971,24,2372\n",
        "3 rows of 3 features",
        ["alpha", "beta", "gamma"],
        [1970, 18, 3504],
    ),
    "features with a class": (
        "length,width,species\n5.1,3.5,setosa\n4.9,3,setosa\n7,3.2,versicolor\n",
        "3 rows of 2 features, 2 known classes",
        ["1", "2", "3"],
        [5.1, 3.5],
    ),
    "files joined end to end": (
        "id,2001,2002\na,1,2\nb,4,3\nid,2001,2002\nc,5,6\n",
        "3 series, 2001 to 2002",
        list("abc"),
        [1, 2],
    ),
    "thousands and millions as letters": (
        "GDP,1980,1981,1982\n,,,\nChad,1.2k,980,3.1M\nPeru,no data,2,3\n,,,\n©Fund, 2024,,\n",
        '2 series, 1980 to 1982, the row "©Fund" left out',
        ["Chad", "Peru"],
        [1200, 980, 3.1e6],
    ),
    "weather stations with run-on dates": (
        "STATIONS_ID;MESS_DATUM;TT;eor\n  44;2020010122;1.5;eor\n  44;2020010123;-999;eor\n  44;2020010200;2;eor\n"
        "  73;2020010122;1.5;eor\n  73;2020010123;2;eor\n",
        "2 series, 2020-01-01 22:00 to 2020-01-02 00:00, 1 gap, -999 read as missing",
        ["44", "73"],
        [1.5, GAP, 2],
    ),
    "numbered weeks": (
        "country,year_week,rate\nAT,2020-53,2\nAT,2021-01,3\nBE,2020-53,1\nBE,2021-01,4\n",
        "2 series, 2020 W53 to 2021 W01",
        ["AT", "BE"],
        [2, 3],
    ),
    "a 53rd week that ISO does not have": (
        "YEAR,WEEK,a,b\n2014,52,1,2\n2014,53,2,2\n2015,1,3,1\n",
        "2 series, 2014 W52 to 2015 W1",
        ["a", "b"],
        [1, 2, 3],
    ),
    "a time that no heading names": (
        "name,dose,effect\n"
        + "".join(f"{name},{dose},{dose % 3}.5\n" for name in "ab" for dose in (1, 2, 4, 8)),
        "2 series, 1 to 8",
        ["a", "b"],
        [1.5, 2.5, 1.5, 2.5],
    ),
    "a first series that counts": (
        "A,0,1,2,3\nB,2.5,4.1,1.2,3.3\n",
        "2 series of 4 values",
        ["A", "B"],
        [0, 1, 2, 3],
    ),
    "states that look like headings": (
        "Year,MO,MS,ID\n2001,5,60,7\n2002,8,70,9\n2003,1,80,4\n",
        "3 series, 2001 to 2003",
        ["MO", "MS", "ID"],
        [5, 8, 1],
    ),
    "one station": (
        "STATION,LATITUDE,DATE,TMAX,TMIN\n7210,40.7,2020-01-01,5,1\n7210,40.7,2020-01-02,7,2\n",
        '2 series, 2020-01-01 to 2020-01-02, "STATION", "LATITUDE" kept apart from the values',
        ["TMAX", "TMIN"],
        [5, 7],
    ),
    "infinity": (
        "id,t0,t1,t2\na,1,inf,3\nb,4,5,6\n",
        "2 series, t0 to t2, 1 gap, 1 infinite value read as missing",
        ["a", "b"],
        [1, GAP, 3],
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_reads_with_no_options(shape):
    text, sentence, names, first = SHAPES[shape]
    data = load(Pasted(text))
    assert (describe(data), list(data.names)) == (sentence, names)
    np.testing.assert_array_equal(data.series[0][:, 0], first)


@pytest.mark.parametrize("heading", ["a,b,c", "s1,s2,s3,s4,s5,s6,s7,s8", ""])
def test_smooth_columns_are_series_although_nothing_gives_the_time(heading):
    walks = (
        np.random.default_rng(0).normal(size=(200, heading.count(",") + 1 if heading else 3)).cumsum(axis=0)
    )
    data = load(Pasted("\n".join([heading, *map(cells, walks.tolist())])))
    np.testing.assert_array_equal(data.series.block[:, :, 0], walks.T)


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n",
        ",a,b,c\na,0,,\nb,1,0,\nc,2,3,0\n",
        ",a,b,c\na,,1,2\nb,,,3\nc,,,\n",
        ",a,b,c\na,-,1,2\nb,1,-,3\nc,2,3,-\n",
        ",c,a,b\na,2,0,1\nb,3,1,0\nc,0,2,3\n",
        "a,b,c\n0,1,2\n1,0,3\n2,3,0\n",
        "a,0\nb,1,0\nc,2,3,0\n",
        "a\nb,1\nc,2,3\n",
        "  a b\nb 1  \nc 2 3\n",
        "3\na\nb 1\nc 2 3\n",
        "3\na 1 2\nb 3\nc\n",
        "3\na 0 1\n  2\nb 1 0\n  3\nc 2 3\n  0\n",
    ],
)
def test_distance_matrices(text):
    data = load(Pasted(text))
    assert (data.kind, list(data.names), data.distances.tolist()) == ("distances", list("abc"), [1, 2, 3])


@pytest.mark.parametrize(
    "text", ["0,1,2\n1,0,3\n2,3,0\n", "0\n1 0\n2 3 0\n", ",0,1,2\n0,0,1,2\n1,1,0,3\n2,2,3,0\n"]
)
def test_distance_matrices_without_names(text):
    assert load(Pasted(text)).distances.tolist() == [1, 2, 3]
