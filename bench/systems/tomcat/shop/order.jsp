<%@ page contentType="text/html; charset=UTF-8" session="false" import="java.math.BigDecimal, java.util.*" %>
<%
    List<Map<String, Object>> lines = new ArrayList<>();
    BigDecimal total = BigDecimal.ZERO;
    for (int line = 1; line <= Integer.parseInt(request.getParameter("lines")); line++) {
        BigDecimal price = BigDecimal.valueOf(line * 7919 % 1000, 2);
        lines.add(Map.of("name", "Item " + line, "price", price));
        total = total.add(price);
    }
%>
<h1>Edition EDITION for ${param.customer}</h1>
<table>
<% for (Map<String, Object> line : lines) { pageContext.setAttribute("line", line); %>
  <tr><td>${line.name}</td><td>${line.price}</td></tr>
<% } %>
</table>
<p>Total: <%= total %></p>
