"""Neighbourhoods and lists: the tasks that write them and the pages that show them."""
