"""The one way in: each container becomes a `Column`, and the columns are paired into `Rows`."""
