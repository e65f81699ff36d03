"""The three models of Sonith, Kavya, Hegde and Shashirekha (2024). They need the ``neural`` extra."""
