"""What an agent loads. This file imports nothing, which keeps the API's import light."""
