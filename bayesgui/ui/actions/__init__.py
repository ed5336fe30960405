"""Actions, declared once. Menus, the toolbar, search and the shortcut sheet are made from them."""
