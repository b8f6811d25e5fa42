"""The page: Gradio holds the views, and their scripts talk to the routes here."""
