"""The request and response models of the page's routes, one module for each module of `simapp.web.routes`.

The page's scripts are type-checked against types that are generated from these, so each model has a name of its own,
which also differs from those in `simapp.web.api_v1.models`. A response model gives no field a default: every field
is always sent.
"""
