"""Every spymaster with every guesser, over the same seeded games."""
