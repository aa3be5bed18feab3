FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[postgres]" \
    && useradd --system --create-home --home-dir /data mynews

USER mynews
ENV MYNEWS_HOME=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["mynews"]
CMD ["serve", "--host", "0.0.0.0"]
