"""The widgets and drawing tools that screens share."""
