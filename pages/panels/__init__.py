"""Parts of a page that several pages show, such as the choice of a method. They are built from `widgets`."""
