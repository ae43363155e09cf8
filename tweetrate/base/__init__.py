"""What every app needs: time, ticks, SQL helpers and the manners of the API."""
