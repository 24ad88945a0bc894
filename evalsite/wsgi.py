import gc
import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
# A report makes many long-lived objects, and at the usual threshold a third of its time would go
# to garbage collection that finds nothing.
gc.set_threshold(100_000)
application = get_wsgi_application()
