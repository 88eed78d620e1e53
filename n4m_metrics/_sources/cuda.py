def count_cells(a, b):
    return None
