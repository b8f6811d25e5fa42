"""Search the library by pictures, words and colours: retrieve, re-rank, filter and collapse the results."""
