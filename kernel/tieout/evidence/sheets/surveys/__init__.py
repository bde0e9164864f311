"""What a workbook holds besides its values: formats, errors and formulas never calculated.

calamine gives none of these, and lays out a sheet's whole extent at once, so a survey comes first.
"""
