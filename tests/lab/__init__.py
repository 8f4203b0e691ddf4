"""A package, so that the lab and the browser stop when these tests are done."""
