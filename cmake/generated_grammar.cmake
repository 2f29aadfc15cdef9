# Runs re2c and Bison. Their output names no absolute path, so that ccache can share it between checkouts.
