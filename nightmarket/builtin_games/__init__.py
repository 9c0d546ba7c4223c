"""The plug-ins of the two games that come with Night Market."""
