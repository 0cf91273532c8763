"""The words of titles, and those that may stand beside a name without being part of it."""

CONTRACTS = frozenset({"contract", "agreement"})
PAPERS = CONTRACTS.union(
    """
    amendment addendum annex appendix schedule term condition policy procedure manual handbook guide
    guideline note minute memo letter report review profile summary specification sheet datasheet
    sla nda lease licence license proposal quote order invoice account
    """.split()  # noqa: SIM905
)
BESIDE_A_NAME = PAPERS.union(
    """
    the a an of for with to from by at in on between about re if when where unless while both all
    ltd limited inc llc llp plc co corp gmbh ag kg sa sas sarl srl spa sl bv nv ab as oy pty
    mr mrs ms dr prof customer client supplier vendor buyer seller contact manager
    """.split()  # noqa: SIM905
)
