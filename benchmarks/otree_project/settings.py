SESSION_CONFIGS = [{"name": "guessing", "app_sequence": ["guessing"], "num_demo_participants": 1, "boards": 10}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 0, "participation_fee": 0}
LANGUAGE_CODE = "en"
REAL_WORLD_CURRENCY_CODE = "GBP"
ADMIN_USERNAME = "admin"
SECRET_KEY = "a throw-away server on loopback"
