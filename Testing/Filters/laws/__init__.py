"""The laws that every filter obeys. A filter joins them with a row in filters.py.

A law is a function of (winnow, row, draw) that draws one case and checks it. It returns whether the
case counts: its output was not empty, and the route that the law names was taken. `cases.holds`
draws until enough have counted. Nothing here needs pytest, so MPI ranks can run it too.
"""
