"""The program welter-usd, through which welter reads and writes USD without loading it."""
