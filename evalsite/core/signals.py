from django.dispatch import Signal

# Sent after the admin may have deleted rows. Django's own signals miss `bulk.discard`.
rows_deleted = Signal()
