from django.apps import AppConfig


class RestConfig(AppConfig):
    name = "evalsite.rest"

    def ready(self) -> None:
        from evalsite.core.extensions import MENU, MenuEntry
        from evalsite.core.models import Role

        MENU["Access"].append(MenuEntry("API tokens", "vpn_key", "rest:tokens", Role.VIEWER))
