from django.urls import path

from tweetrate.ownership import views

urlpatterns = [
    path("import/", views.import_page, name="import"),
    path("export/", views.export, name="export"),
    path("account/delete/", views.delete, name="delete-account"),
]
