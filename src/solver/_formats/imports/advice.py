"""What to tell a user who has saved the wrong thing. Each reader of a site's files says it."""

HOW_TO_SAVE = (
    "open the finished game's replay in a browser, let it load, and save the page (Ctrl+S) as "
    '"Webpage, Complete"'
)
