from django.urls import path

from tweetrate.moderation import views

urlpatterns = [path("report/", views.report, name="report")]
