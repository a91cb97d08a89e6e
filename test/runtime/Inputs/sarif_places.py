"""Asserts that each location in a SARIF log has a file and a line: sarif_places.py LOG SUFFIX

The first location of each result must be in a file with that suffix.
"""

import json
import sys
from pathlib import Path


def locations_in(value):
    if isinstance(value, list):
        for item in value:
            yield from locations_in(item)
    elif isinstance(value, dict):
        yield from value.get("locations", []) + value.get("relatedLocations", [])
        yield from [value["location"]] if "location" in value else []
        yield from locations_in(list(value.values()))


results = json.loads(Path(sys.argv[1]).read_text())["runs"][0]["results"]
assert any(result.get("relatedLocations") for result in results)
for location in locations_in(results):
    place = location.get("location", location)["physicalLocation"]
    assert place["artifactLocation"]["uri"] and place["region"]["startLine"] >= 1, location
for result in results:
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].endswith(sys.argv[2])
