from django.urls import path

from tweetrate.moderation.pages import invitations, report

urlpatterns = [
    path("report/", report.report, name="report"),
    path("invitations/", invitations.invitations, name="invitations"),
]
