FROM python:3.11-slim

# The simulator's implicit needs the system's OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source

RUN useradd --create-home tweetrate && install -d -m 700 -o tweetrate /data
USER tweetrate
ENV TWEETRATE_DATA_DIR=/data NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["tweetrate"]
CMD ["serve", "--host", "0.0.0.0"]
